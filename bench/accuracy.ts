import { measureClinicalAccuracy } from "./accuracy/clinical.ts";
import { fitCodeWeights } from "./accuracy/code-weights.ts";
import { measureCodeAccuracy } from "./accuracy/codes.ts";
import { measureDefinerAccuracy, measurePatternAccuracy } from "./accuracy/definer.ts";
import { measureFactAccuracy } from "./accuracy/facts.ts";
import { measureLinkingAccuracy } from "./accuracy/linking.ts";
import { measurePhenotypeAccuracy } from "./accuracy/phenotypes.ts";
import { measureSectionAccuracy } from "./accuracy/sections.ts";
import { measureTaggerAccuracy } from "./accuracy/taggers.ts";
import { checkTerminology } from "./accuracy/terminology.ts";
import { runSelectedJobs } from "./jobs.ts";

await runSelectedJobs({
  clinical: measureClinicalAccuracy,
  facts: measureFactAccuracy,
  sections: measureSectionAccuracy,
  tagger: measureTaggerAccuracy,
  linking: measureLinkingAccuracy,
  codes: measureCodeAccuracy,
  "code-weights": fitCodeWeights,
  terminology: checkTerminology,
  phenotypes: measurePhenotypeAccuracy,
  definer: measureDefinerAccuracy,
  patterns: measurePatternAccuracy,
});
