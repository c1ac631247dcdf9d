import type { Command } from "commander";
import { auditWithDefiner } from "../../curation/index.ts";
import {
  addDefinerOptions,
  addDefinitionsOption,
  addProposalOptions,
  auditFormats,
  checkProposalsOutput,
  createDefinerWithPatterns,
  emitProposals,
  listInputFiles,
  loadRejectionsOption,
  type ProposalFlags,
} from "../definer-options.ts";
import { createSinceOption, loadMainOntology, openBaselineOption, printBaselineWarnings } from "../ontology.ts";
import { createRepeatableOption, formatExamples, selectFormat } from "../options.ts";
import { withProgress } from "../progress.ts";

interface AuditFlags extends ProposalFlags {
  readonly since?: string;
  readonly under?: string[];
}

export function addAuditCommand(parent: Command): void {
  addProposalOptions(addDefinerOptions(parent.command("audit"), 0.5), auditFormats)
    .description("find axioms that are missing from, or contradicted by, existing terms' text definitions")
    .addOption(createSinceOption("audit only the terms that changed"))
    .addOption(createRepeatableOption("--under <class>", "audit only this class, by id or label, and its subclasses"))
    .addHelpText(
      "after",
      formatExamples(
        "audit --ontology cl-edit.owl --min-score 0.8",
        "audit --ontology cl-edit.owl --since main --under neuron",
      ),
    )
    .action(async (flags: AuditFlags) => {
      const rejections = await loadRejectionsOption(flags);
      using baseline = openBaselineOption(flags.ontology, flags);
      const ontology = await loadMainOntology(flags.ontology, flags);
      await addDefinitionsOption(ontology, flags);
      const inputs = listInputFiles(flags, ontology);
      await checkProposalsOutput(flags.out, inputs);
      const definer = await createDefinerWithPatterns(ontology, flags);
      await printBaselineWarnings(baseline);
      const terms = (await baseline?.comparison)?.changedTerms;
      const findings = await withProgress(async (onProgress) =>
        auditWithDefiner(definer, { ...flags, terms, rejections, onProgress }),
      );
      await emitProposals(findings, definer, flags, inputs);
      // The Markdown report states an empty result itself.
      if (findings.length === 0 && selectFormat(flags, auditFormats) !== "markdown")
        console.error("No findings: no audited term has a missing or contradicted axiom.");
    });
}
