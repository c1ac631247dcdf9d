// Audits an ontology with the built library, then defines a table of terms. Prints its measurements as JSON.
import { audit, createDefiner, loadOntology, loadTerms } from "axiomine";

const getCpuTime = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

const [file, table] = process.argv.slice(2);
const ontology = await loadOntology([file]);

const progressTimes = [];
const findings = audit(ontology, { onProgress: () => progressTimes.push(getCpuTime()) });

const definer = createDefiner(ontology);
const [first, ...terms] = (await loadTerms(table)).terms;
definer.define([first]);
const start = getCpuTime();
const proposals = definer.define(terms);
const end = getCpuTime();

if (findings.length === 0 || proposals.every(({ kind }) => kind === "none"))
  throw new Error("Expected at least one audit finding and one proposal.");
console.log(
  JSON.stringify({
    "read, classify, study and audit one term, CPU s": progressTimes[1] / 1000,
    "`audit`, each further term, CPU ms": (progressTimes.at(-1) - progressTimes[1]) / (progressTimes.length - 2),
    "`define`, each term, CPU ms": (end - start) / terms.length,
    "peak memory, GB": process.resourceUsage().maxRSS / 2 ** 20,
  }),
);
