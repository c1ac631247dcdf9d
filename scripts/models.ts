import { runSelectedJobs } from "../bench/jobs.ts";
import { buildAssertionModels } from "./models/assertions.ts";
import { buildDateModel } from "./models/dates.ts";
import { buildDefiner } from "./models/definer.ts";
import { buildDomains } from "./models/domains.ts";
import { buildLanguages } from "./models/languages.ts";
import { buildPatternModel } from "./models/patterns.ts";
import { buildRelationModel } from "./models/relations.ts";
import { buildStatusModel } from "./models/status.ts";
import { buildTaggers } from "./models/taggers.ts";
import { buildTestNameModel } from "./models/test-names.ts";
import { buildDosageModel, buildMeasurementModel } from "./models/values.ts";

// Rebuilds the bundled models from the public data. Pass model names as arguments to build only those.
await runSelectedJobs({
  languages: buildLanguages,
  domains: buildDomains,
  taggers: buildTaggers,
  assertions: buildAssertionModels,
  "test-names": buildTestNameModel,
  measurements: buildMeasurementModel,
  dosage: buildDosageModel,
  dates: buildDateModel,
  status: buildStatusModel,
  relations: buildRelationModel,
  definer: buildDefiner,
  patterns: buildPatternModel,
});
