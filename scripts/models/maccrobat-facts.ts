import { getDataPath } from "../../bench/data.ts";
import { readAllText } from "../../src/io/source.ts";
import { listZipMembers } from "../../src/io/zip.ts";
import type { AnnotatedDocument, EntityAnnotation, FactAnnotation } from "../../src/tagger/entity.ts";
import type { FactType } from "../../src/tagger/facts/tasks.ts";
import { type BratRelation, readBratAnnotations } from "../../src/tagger/formats/brat/read.ts";
import { getSpanExtent } from "../../src/text/offsets.ts";
import type { FactSource } from "./facts.ts";

const groupByType: Readonly<Record<string, string>> = {
  Disease_disorder: "DISO",
  Sign_symptom: "DISO",
  Medication: "CHEM",
  Diagnostic_procedure: "PROC",
  Therapeutic_procedure: "PROC",
  Biological_structure: "ANAT",
};

/** By the type of a MODIFY relation's first argument: the fact, and the groups that the second argument may have. */
const factByModifierType: Readonly<Record<string, readonly [FactType, ...groups: string[]]>> = {
  Biological_structure: ["finding_site", "DISO"],
  Lab_value: ["measurement", "PROC", "DISO"],
  Dosage: ["dosage", "CHEM"],
  Administration: ["dosage", "CHEM"],
};

/** Returns MACCROBAT's training reports. It annotates head words, so the entities are the bundled tagger's. */
export async function loadMaccrobatSource(types: readonly FactType[]): Promise<FactSource> {
  const members = await listZipMembers(getDataPath("clinical", "maccrobat.train.zip"), {});
  const memberByName = new Map(members.map((member) => [member.name, member]));
  const documents: AnnotatedDocument[] = [];
  for (const textMember of members) {
    const annotationMember = memberByName.get(textMember.name.replace(/\.txt$/, ".ann"));
    if (annotationMember === undefined || annotationMember === textMember) continue;
    const text = await readAllText(textMember.open());
    const { annotations, relations } = await readBratAnnotations(annotationMember.open(), text);
    documents.push({
      id: textMember.name,
      text,
      annotations: annotations.flatMap(({ group, spans }) =>
        group in groupByType ? { group: groupByType[group], spans } : [],
      ),
      facts: [...relations.flatMap(convertRelation), ...annotations.flatMap(createNestedSite)],
    });
  }
  return { lang: "en", documents, entities: "predicted", types };
}

function convertRelation({ type, source, target }: BratRelation): FactAnnotation[] {
  if (type !== "MODIFY" || !(source.group in factByModifierType)) return [];
  const [factType, ...groups] = factByModifierType[source.group];
  if (!groups.includes(groupByType[target.group])) return [];
  return [{ type: factType, entity: getSpanExtent(target.spans), target: getSpanExtent(source.spans) }];
}

/** MACCROBAT marks no site inside a condition such as "pleural effusion", whereas any such site is related to it. */
function createNestedSite({ group, spans }: EntityAnnotation): FactAnnotation[] {
  const extent = getSpanExtent(spans);
  return groupByType[group] === "DISO" ? [{ type: "finding_site", entity: extent, target: extent }] : [];
}
