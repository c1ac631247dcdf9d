import { limits } from "../../core/limits.ts";
import { findColumn } from "../../io/table/table.ts";

/**
 * The number of characters that `detectFormat` needs: licence comments and long DOCTYPEs precede the identifying
 * content.
 */
export const headLength = 1 << 16;

export type OntologyFormat = "obo" | "ofn" | "manchester" | "rdfxml" | "turtle" | "owlxml" | "obographs" | "rf2";
export type DetectedFormat = OntologyFormat | "mesh" | "icd10cm" | "rrf";

const oboHeaderPattern = /^(format-version|data-version|ontology|default-namespace|idspace|import|subsetdef):/m;

/**
 * Detects the format of an ontology or terminology from `head`. Returns undefined for anything else, such as a table.
 */
export function detectFormat(head: string): DetectedFormat | undefined {
  const content = head.slice(0, headLength).replace(/^(?:\s+|[#!].*)*/, "");
  if (/^(Prefix|Ontology)\s*\(/.test(content)) return "ofn";
  if (/^(Prefix:\s*\S*:\s*<|Ontology:\s*(<|$))/m.test(content.slice(0, 200))) return "manchester";
  if (/^(@prefix\s|@base\s|_:\S+\s|\[\s*\]|PREFIX\s+\S*:|BASE\s*<|<(|#\S*|[a-z]+:\S*[/:#]\S*)>)/i.test(content))
    return "turtle";
  if (content.startsWith("<")) return detectXmlFormat(content);
  if (content.startsWith("{")) return /"graphs"\s*:\s*\[/.test(content) ? "obographs" : undefined;
  if (/^C[\dL]\d+\|[A-Z]{3}\|/.test(content)) return "rrf";
  if (/^[ \t]*\[(Term|Typedef|Instance)\]/im.test(content) || oboHeaderPattern.test(content)) return "obo";
  return content.split("\n", limits.maxRowsAboveHeader + 1).some(isRf2Header) ? "rf2" : undefined;
}

function isRf2Header(line: string): boolean {
  const header = line.slice(0, 1000).split(/[\t;,]/);
  return ["id", "effectiveTime", "active", "moduleId"].every((name) => findColumn(header, [name]) >= 0);
}

function detectXmlFormat(content: string): DetectedFormat | undefined {
  const [tag, root] = /<(?:[\w.-]+:)?([A-Za-z][\w.-]*)[^>]*/.exec(content.replace(/<!--.*?(-->|$)/gs, "")) ?? [];
  if (root === "DescriptorRecordSet" || root === "SupplementalRecordSet") return "mesh";
  if (root === "ICD10CM.tabular" || root === "ICD10CM.index") return "icd10cm";
  if (root === "Ontology" && !/\babout\s*=/.test(tag ?? "")) return "owlxml";
  // Without a root element the file is truncated, and the XML parser reports the line.
  return tag === undefined || root === "RDF" || tag.includes("22-rdf-syntax-ns#") ? "rdfxml" : undefined;
}
