import { buildFactModel, loadCorpusSources } from "./facts.ts";
import { loadMaccrobatSource } from "./maccrobat-facts.ts";

export async function buildRelationModel(): Promise<void> {
  const sources = [
    ...loadCorpusSources("gold"),
    ...loadCorpusSources("predicted"),
    await loadMaccrobatSource(["finding_site"]),
  ];
  await buildFactModel({ task: "relation", component: "relations", sources });
}
