import { type Command, Option } from "commander";
import { formatJsonLines } from "../../io/jsonl.ts";
import { resolveOutputFormat } from "../../io/overwrite.ts";
import { createColorizer } from "../../io/terminal.ts";
import { explain, formatExplanation } from "../../owl/index.ts";
import { addOntologyCommand, checkReportOutput, loadMainOntology, type OntologyFlags } from "../ontology.ts";
import { formatExamples } from "../options.ts";
import { exitStatus, shouldUseColour, writeOutput } from "../output.ts";

const formats = ["pretty", "jsonl"] as const;

interface ExplainFlags extends OntologyFlags {
  readonly sub: string;
  readonly super: string;
  readonly format?: (typeof formats)[number];
}

export function addExplainCommand(parent: Command): void {
  addOntologyCommand(parent, "explain", "prove, from a minimal set of axioms, that one class is a subclass of another")
    .requiredOption("--sub <id>", "the subclass, by id or label")
    .requiredOption("--super <id>", "the superclass, or owl:Nothing to explain an unsatisfiable class")
    .addOption(
      new Option("--format <format>", "output format (default: --out's extension, else pretty)").choices(formats),
    )
    .addHelpText("after", formatExamples('explain cl-edit.owl --sub CL:0000625 --super "T cell"'))
    .action(runExplain);
}

async function runExplain(files: string[], flags: ExplainFlags): Promise<void> {
  const format = resolveOutputFormat(flags.out ?? "", formats, "pretty", flags.format);
  const ontology = await loadMainOntology(files, flags);
  await checkReportOutput(flags.out, ontology.files);
  const explanation = explain(ontology, flags.sub, flags.super, flags);
  const outputByFormat = {
    pretty: formatExplanation(explanation, createColorizer(shouldUseColour(flags.out))),
    jsonl: formatJsonLines([explanation]),
  };
  if (!explanation.entailed) process.exitCode = exitStatus.problemsFound;
  await writeOutput(outputByFormat[format], flags.out, ontology.files);
}
