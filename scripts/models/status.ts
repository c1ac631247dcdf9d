import { buildFactModel, loadCorpusSources } from "./facts.ts";

export async function buildStatusModel(): Promise<void> {
  await buildFactModel({
    task: "status",
    component: "status",
    sources: [...loadCorpusSources("gold"), ...loadCorpusSources("predicted")],
    epochCount: 12,
    maxFeatureCount: 15_000,
  });
}
