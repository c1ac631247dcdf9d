import { join } from "node:path";
import { runSelectedJobs } from "./jobs.ts";
import { runCommand } from "./measure.ts";
import { measureAnnotationSpeed } from "./speed/annotation.ts";
import { measureDefinerSpeed } from "./speed/definer.ts";
import { measureCommandGrowth } from "./speed/growth/commands.ts";
import { measureLibraryGrowth } from "./speed/growth/library.ts";
import { measureRouteGrowth } from "./speed/growth/routes.ts";
import { measureInterfaceSpeed } from "./speed/interfaces.ts";
import { measureLargeIndexSpeed } from "./speed/large-index.ts";
import { measureLargeOntologySpeed } from "./speed/large-ontology.ts";
import { measureLinkingSpeed } from "./speed/linking.ts";
import { measureMemoryUsage } from "./speed/memory.ts";
import { measureOboSpeed } from "./speed/obo.ts";
import { measureFullOntologySpeed, measureOntologyCommandSpeed } from "./speed/ontology-commands.ts";
import { measurePhenotypeSpeed } from "./speed/phenotypes.ts";
import { measurePullRequestSpeed } from "./speed/pull-request.ts";
import { measurePythonSpeed } from "./speed/python-package.ts";
import { measureServerSpeed } from "./speed/server.ts";
import { measureStartUpSpeed } from "./speed/start-up.ts";
import { measureStageSpeed, measureTaggerSpeed } from "./speed/tagger.ts";
import { measureTrainingSpeed } from "./speed/training.ts";
import { measureWorkerSpeed } from "./speed/workers.ts";
import { measureWorkspaceSpeed } from "./speed/workspace.ts";

await runSelectedJobs({
  workers: measureWorkerSpeed,
  python: measurePythonSpeed,
  memory: measureMemoryUsage,
  "start-up": measureStartUpSpeed,
  tagger: measureTaggerSpeed,
  stages: measureStageSpeed,
  interfaces: measureInterfaceSpeed,
  linking: measureLinkingSpeed,
  phenotypes: measurePhenotypeSpeed,
  training: measureTrainingSpeed,
  "large-index": measureLargeIndexSpeed,
  definer: measureDefinerSpeed,
  reasoner: async () =>
    console.log(
      runCommand([process.execPath, join(import.meta.dirname, "reasoner.ts"), "galen-el", "cl-edit", "doid"]),
    ),
  "pull-request": measurePullRequestSpeed,
  obo: measureOboSpeed,
  server: measureServerSpeed,
  workspace: measureWorkspaceSpeed,
  annotation: measureAnnotationSpeed,
  commands: measureCommandGrowth,
  library: measureLibraryGrowth,
  routes: measureRouteGrowth,
  "large-ontology": measureLargeOntologySpeed,
  "ontology-commands": measureOntologyCommandSpeed,
  "whole-ontology": measureFullOntologySpeed,
});
