import type { Command } from "commander";
import { formatJsonLines } from "../../io/jsonl.ts";
import { createColorizer } from "../../io/terminal.ts";
import { classify, formatCoverage, formatTaxonomyOfn, formatTaxonomyTree, formatTaxonomyTsv } from "../../owl/index.ts";
import { addOntologyCommand, checkReportOutput, loadMainOntology, type OntologyFlags } from "../ontology.ts";
import { createFormatOption, formatExamples, selectFormat } from "../options.ts";
import { shouldUseColour, writeOutput } from "../output.ts";

const formats = ["pretty", "jsonl", "tsv", "ofn"] as const;

interface ClassifyFlags extends OntologyFlags {
  readonly format?: (typeof formats)[number];
}

export function addClassifyCommand(parent: Command): void {
  addOntologyCommand(parent, "classify", "infer the direct parents of every class of an ontology")
    .addOption(createFormatOption(formats))
    .addHelpText("after", formatExamples("classify cl-edit.owl --out parents.tsv"))
    .action(runClassify);
}

async function runClassify(files: string[], flags: ClassifyFlags): Promise<void> {
  const format = selectFormat(flags, formats);
  const ontology = await loadMainOntology(files, flags, { omitDescriptions: true });
  await checkReportOutput(flags.out, ontology.files);
  const { reasoner, classes, coverage, records } = classify(ontology, flags);
  const outputByFormat = {
    pretty: formatTaxonomyTree(records(), createColorizer(shouldUseColour(flags.out))),
    jsonl: formatJsonLines(records()),
    tsv: formatTaxonomyTsv(records()),
    ofn: formatTaxonomyOfn(ontology, reasoner, classes),
  };
  await writeOutput(outputByFormat[format], flags.out, ontology.files);
  if (!reasoner.isConsistent()) console.error("The ontology is inconsistent. axiomine check says why.");
  process.stderr.write(formatCoverage(coverage));
}
