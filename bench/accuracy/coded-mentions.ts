import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadCaseReports } from "../data.ts";
import type { LinkDataset } from "./link-datasets.ts";

/** Loads the model-labelled mentions of the French case reports, with the correct codes for each. */
export function loadCodedMentions(): LinkDataset {
  const reports = loadCaseReports("fr");
  const [, ...rows] = readFileSync(join(import.meta.dirname, "coded-mentions.tsv"), "utf8")
    .trimEnd()
    .split("\n");
  const documents = rows.map((row) => {
    const [reportId, start, end, group, codes] = row.split("\t");
    const ids = codes === "none" ? [] : codes.split(" ").map((code) => `${group === "DISO" ? "CIM10" : "ATC"}:${code}`);
    return {
      text: reports.get(reportId) as string,
      mentions: [{ span: [Number(start), Number(end)] as const, group, ids }],
    };
  });
  return { scope: { lang: "fr", groups: ["CHEM", "DISO"], umlsGroups: ["CHEM", "DISO"] }, documents };
}
