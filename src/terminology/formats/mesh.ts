import { createSyntaxError } from "../../io/errors.ts";
import type { Source } from "../../io/source.ts";
import { type XmlAttributes, type XmlHandler, XmlReader } from "../../io/xml/read.ts";
import { copyString } from "../../owl/model/document.ts";
import { otherGroup, type UmlsGroup } from "../groups.ts";
import type { Scope } from "../lexicon.ts";
import type { VocabularyEntry } from "../vocabulary.ts";

/** The first pattern that matches a tree number gives its group. */
const treeNumberPatterns: readonly (readonly [RegExp, UmlsGroup])[] = [
  [/^A/, "ANAT"],
  [/^[BM]/, "LIVB"],
  [/^(C|F03)/, "DISO"],
  [/^D/, "CHEM"],
  [/^E07/, "DEVI"],
  [/^(E|F04|N02)/, "PROC"],
  [/^G(01|02|16)/, "PHEN"],
  [/^(F|G(?!17))/, "PHYS"],
  [/^J0[23]/, "OBJC"],
  [/^Z/, "GEOG"],
];

/** A supplementary record has no tree number, but a class from 1 up: chemical, protocol, disease, and so on. */
const supplementaryClasses: readonly UmlsGroup[] = ["CHEM", "PROC", "DISO", "LIVB", "LIVB", "ANAT"];

/** The scope of the second concept of a relation, relative to the first. */
const scopeByRelation: Readonly<Record<string, Scope>> = { NRW: "narrow", BRD: "broad" };

/** Reads the terms of MeSH descriptors or supplementary records. */
export async function readMesh(source: Source): Promise<VocabularyEntry[]> {
  const xml = new XmlReader(source);
  const handler = new MeshHandler(xml);
  await xml.read(handler);
  return handler.entries;
}

interface MeshRecord {
  id?: string;
  label?: string;
  hasTreeNumber?: boolean;
  readonly groups: UmlsGroup[];
  readonly terms: { name: string; concept: string }[];
  readonly scopeByConcept: Map<string, Scope>;
}

class MeshHandler implements XmlHandler {
  readonly entries: VocabularyEntry[] = [];
  private readonly xml: XmlReader;
  private readonly openElements: { name: string; attributes: XmlAttributes }[] = [];
  private record: MeshRecord = { groups: [], terms: [], scopeByConcept: new Map() };
  private concept = "";

  constructor(xml: XmlReader) {
    this.xml = xml;
  }

  open(name: string, attributes: XmlAttributes): void {
    this.openElements.push({ name, attributes });
  }

  close(name: string, text: string): void {
    const { attributes } = this.openElements.pop() as { attributes: XmlAttributes };
    const depth = this.openElements.length;
    const parent = this.openElements.at(-1);
    const record = this.record;
    if (depth === 1) this.endRecord(attributes);
    else if (depth === 2 && name.endsWith("UI")) record.id = `MESH:${text.trim()}`;
    else if (name === "String" && depth === 3) record.label = text.trim();
    else if (name === "String" && parent?.name === "Term")
      record.terms.push({ name: text.trim(), concept: this.concept });
    else if (name === "TreeNumber") {
      record.hasTreeNumber = true;
      record.groups.push(...getTreeNumberGroups(text.trim()));
    } else if (name === "ConceptUI") {
      this.concept = text.trim();
      if (parent?.attributes.PreferredConceptYN === "Y") record.scopeByConcept.set(this.concept, "exact");
    } else if (name === "Concept2UI" && !record.scopeByConcept.has(text.trim())) {
      record.scopeByConcept.set(text.trim(), scopeByRelation[parent?.attributes.RelationName ?? ""] ?? "related");
    }
  }

  private endRecord({ SCRClass }: XmlAttributes): void {
    const { id, label, hasTreeNumber, groups, terms, scopeByConcept } = this.record;
    if (id === undefined || !label)
      throw createSyntaxError(this.xml.getLocation(), "The record that ends here lacks its id or name.");
    const countGroup = (group: UmlsGroup): number => groups.filter((other) => other === group).length;
    const group =
      groups.toSorted((a, b) => countGroup(b) - countGroup(a))[0] ??
      (hasTreeNumber ? otherGroup : supplementaryClasses[Number(SCRClass) - 1]);
    this.entries.push({ id, name: copyString(label), group, scope: "label" });
    for (const { name, concept } of terms) {
      if (name !== label)
        this.entries.push({ id, name: copyString(name), group, scope: scopeByConcept.get(concept) ?? "related" });
    }
    this.record = { groups: [], terms: [], scopeByConcept: new Map() };
  }
}

function getTreeNumberGroups(treeNumber: string): UmlsGroup[] {
  const group = treeNumberPatterns.find(([pattern]) => pattern.test(treeNumber))?.[1];
  return group === undefined ? [] : [group];
}
