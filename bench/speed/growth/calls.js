// Calls each export of the built library on a directory of inputs, and prints its CPU time as JSON.
import { readFileSync, writeFileSync } from "node:fs";
import * as ax from "axiomine";

const [directory, idRange] = process.argv.slice(2);
process.chdir(directory);
const times = {};

async function timeCall(name, callback) {
  const start = process.cpuUsage();
  const result = await callback();
  const { user, system } = process.cpuUsage(start);
  times[`\`${name}\``] = [(user + system) / 1000];
  return result;
}

const vocabularies = ["names.tsv"];
const notes = readFileSync("notes.jsonl", "utf8").trim().split("\n").map(JSON.parse);
await timeCall("indexVocabularies", () => ax.indexVocabularies({ vocabularies, out: "out.index" }));
const tagger = await timeCall("createTagger", () => ax.createTagger({ vocabularies }));
await timeCall("tagger.tag", () => notes.map((note) => tagger.tag(note).entities.length));
// A tagger's caches make repeated text faster, so use a new one.
const coldTagger = await ax.createTagger({ vocabularies });
await timeCall("tagFiles", async () => {
  for await (const _ of ax.tagFiles(coldTagger, ["notes.jsonl"], { workers: 1 }));
});
await timeCall("tagToFile", () => ax.tagToFile(["notes.jsonl"], "out.jsonl", { vocabularies, workers: 1 }));
await timeCall("trainTagger", () =>
  ax.trainTagger({ lang: "fr", corpora: ["corrected"], from: "bundled", out: "out-tagger.model" }),
);
await timeCall("evaluateTagger", () => ax.evaluateTagger({ corpora: ["notes"] }));

const ontology = await timeCall("loadOntology", () => ax.loadOntology(["edit.ofn"]));
const reasoner = await timeCall("new Reasoner", () => new ax.Reasoner(ontology));
const records = await timeCall("classify", () => [...ax.classify(ontology).records()]);
await timeCall("check", () => ax.check(ontology));
await timeCall("explain", () => ax.explain(ontology, records.at(-1).id, records.at(-1).parents[0]));
const { terms } = await timeCall("loadTerms", () => ax.loadTerms("terms.tsv"));
const definer = await timeCall("createDefiner", () => ax.createDefiner(ontology));
const proposals = await timeCall("definer.define", () => definer.define(terms));
const validProposals = proposals.filter(({ kind, problems }) => kind !== "none" && problems.length === 0);
const axioms = await timeCall("axiomsOf", () => validProposals.flatMap((proposal) => ax.axiomsOf(ontology, proposal)));
await timeCall("reasoner.whatIf", () => reasoner.whatIf(axioms, ({ moved }) => moved.length));
const exported = await timeCall("exportProposals", () =>
  ["tsv", "jsonl", "ofn", "robot"].map((format) => [...ax.exportProposals(validProposals, ontology, format)].join("")),
);
writeFileSync("out.tsv", exported[0]);
await timeCall("loadProposals", () => ax.loadProposals("out.tsv"));
await timeCall("checkProposals", () => ax.checkProposals(ontology, validProposals));
await timeCall("applyProposals", () => ax.applyProposals(validProposals, "edit.ofn", { idRange, dryRun: true }));
await timeCall("audit", () => ax.audit(ontology));
await timeCall("evaluateDefiner", () => ax.evaluateDefiner(ontology));
await timeCall("addDefinitions", () => ax.addDefinitions(ontology, "definitions.tsv"));
// The small ontology has too few terms for these.
if (records.length > 1000) {
  await timeCall("evaluateRoles", () => ax.evaluateRoles(ontology, { features: ["char-3"], learners: ["svm"] }));
  await timeCall("trainDefiner", () => ax.trainDefiner([ontology], { out: "out-definer.model" }));
}
console.log(JSON.stringify(times));
