import { Command, CommanderError } from "commander";
import { createUsageError } from "../../core/error.ts";
import { formatExamples } from "../options.ts";
import type { Service } from "../stdio/protocol.ts";

interface ServiceModule {
  readonly addOptions: (command: Command) => Command;
  readonly createService: (flags: never) => Promise<Service>;
}

/** Only one is loaded, to reduce start-up time. */
const serviceLoaders: Readonly<Record<string, () => Promise<ServiceModule>>> = {
  tag: () => import("../stdio/tag-service.ts"),
  define: () => import("../stdio/define-service.ts"),
};

export function addStdioCommand(parent: Command): void {
  parent
    .command("stdio", { hidden: true })
    .description("answer the Python package's requests on standard input and output")
    .argument("<arguments...>", "tag or define, and its options")
    .allowUnknownOption()
    .addHelpText("after", formatExamples("stdio tag --lang fr", "stdio define --ontology cl-edit.owl"))
    .action(async ([name, ...serviceArguments]: string[]) => {
      const { failSession, serveRequests } = await import("../stdio/protocol.ts");
      await startService(name, serviceArguments).then(serveRequests).catch(failSession);
    });
}

/** Parses the options itself, so that the client receives a usage error like any other. */
async function startService(name: string, serviceArguments: readonly string[]): Promise<Service> {
  if (!Object.hasOwn(serviceLoaders, name))
    throw createUsageError(`No service is named "${name}".`, "Give tag or define.");
  const { addOptions, createService } = await serviceLoaders[name]();
  const parser = addOptions(new Command().action(() => {}))
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  await parser.parseAsync(serviceArguments, { from: "user" }).catch((error: unknown) => {
    if (!(error instanceof CommanderError)) throw error;
    throw createUsageError(error.message.replace(/^error: (.*?)\.?$/s, "Usage: $1."), "Correct the option.");
  });
  return createService(parser.opts() as never);
}
