export { type EvaluateRolesOptions, evaluateRoles } from "./roles/evaluate.ts";
export type { RoleReport, RoleResult } from "./roles/experiment.ts";
export { renderRoleReportPage, roleReportOutput } from "./roles/formats/html.ts";
export { formatRoleReport } from "./roles/formats/sections.ts";
