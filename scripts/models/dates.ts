import { buildFactModel, loadCorpusSources } from "./facts.ts";

export function buildDateModel(): Promise<void> {
  return buildFactModel({
    task: "date",
    component: "dates",
    sources: [...loadCorpusSources("gold"), ...loadCorpusSources("predicted")],
  });
}
