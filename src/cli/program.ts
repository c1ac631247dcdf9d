import { Command } from "commander";
import { getPackageVersion } from "../io/files.ts";
import { formatExamples } from "./options.ts";

type CommandLoaders = Readonly<Record<string, (parent: Command, args: readonly string[]) => Promise<void>>>;

/** Loads only the command that `args` names, to reduce start-up time. Help and suggestions need all commands. */
async function addCommands(parent: Command, loaders: CommandLoaders, args: readonly string[]): Promise<void> {
  for (const loadCommand of Object.hasOwn(loaders, args[0]) ? [loaders[args[0]]] : Object.values(loaders))
    await loadCommand(parent, args.slice(1));
}

const commandLoaders: CommandLoaders = {
  tag: async (parent) => (await import("./commands/tag.ts")).addTagCommand(parent),
  index: async (parent) => (await import("./commands/index-vocabularies.ts")).addIndexCommand(parent),
  define: async (parent) => (await import("./commands/define.ts")).addDefineCommand(parent),
  audit: async (parent) => (await import("./commands/audit.ts")).addAuditCommand(parent),
  apply: async (parent) => (await import("./commands/apply.ts")).addApplyCommand(parent),
  serve: async (parent) => (await import("./commands/serve.ts")).addServeCommand(parent),
  mcp: async (parent) => (await import("./commands/mcp.ts")).addMcpCommand(parent),
  train: async (parent, args) => {
    const group = parent
      .command("train")
      .description("learn a model from your own data")
      .addHelpText("after", formatExamples("train tagger --lang fr --corpus corrected/ --out notes.model"));
    await addCommands(
      group,
      {
        tagger: async (parent) => (await import("./commands/train-tagger.ts")).addTrainTaggerCommand(parent),
        definer: async (parent) => (await import("./commands/train-definer.ts")).addTrainDefinerCommand(parent),
        categories: async (parent) =>
          (await import("./commands/train-categories.ts")).addTrainCategoriesCommand(parent),
      },
      args,
    );
  },
  evaluate: async (parent, args) => {
    const group = parent
      .command("evaluate")
      .description("score a model against gold labels")
      .addHelpText("after", formatExamples("evaluate definer --ontology cl-edit.owl"));
    await addCommands(
      group,
      {
        tagger: async (parent) => (await import("./commands/evaluate-tagger.ts")).addEvaluateTaggerCommand(parent),
        definer: async (parent) => (await import("./commands/evaluate-definer.ts")).addEvaluateDefinerCommand(parent),
        roles: async (parent) => (await import("./commands/evaluate-roles.ts")).addEvaluateRolesCommand(parent),
      },
      args,
    );
  },
  classify: async (parent) => (await import("./commands/classify.ts")).addClassifyCommand(parent),
  check: async (parent) => (await import("./commands/check.ts")).addCheckCommand(parent),
  explain: async (parent) => (await import("./commands/explain.ts")).addExplainCommand(parent),
  stdio: async (parent) => (await import("./commands/stdio.ts")).addStdioCommand(parent),
};

/** Creates the command-line parser, with the command that `args` starts with, or else with every command. */
export async function createProgram(args: readonly string[]): Promise<Command> {
  const program = new Command("axiomine")
    .description("Turn biomedical text into entities and OWL axioms, offline.")
    .version(getPackageVersion())
    .addHelpText(
      "after",
      formatExamples('tag --text "Pas de fièvre."', "define terms.xlsx --ontology cl-edit.owl", "serve"),
    )
    .showSuggestionAfterError()
    .exitOverride();
  await addCommands(program, commandLoaders, args);
  return program;
}
