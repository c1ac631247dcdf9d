import type { DocEntity } from "../../doc.ts";
import type { LinkedMatch } from "./code-linker.ts";

/** Matches the metric prefix of a unit of mass, substance, volume, length or activity, and a power of ten. */
const scalePattern = /\b[kdcmunpf](?=(?:g|mol|eq|m|L|U)\b|\[IU\])|10\*\d+/g;

/** Selects, of the LOINC codes that share a name, the one that fits a result's unit. One instance serves one document. */
export class LoincSelector {
  /** By the first of the codes that share a name: the one that a unit has selected. */
  private readonly selectedByFirstCode = new Map<string, LinkedMatch>();

  /** Returns undefined if the entity's unit fits no code. A result with no unit has that of the test's previous one. */
  select(matches: readonly LinkedMatch[], { measurement }: DocEntity): LinkedMatch | undefined {
    const unit = measurement?.unit;
    if (unit === undefined) {
      const isQualitative = measurement?.interpretation === "positive" || measurement?.interpretation === "negative";
      const qualitative = isQualitative ? matches.find(({ match }) => match.units.length === 0) : undefined;
      return qualitative ?? this.selectedByFirstCode.get(matches[0].match.code) ?? matches[0];
    }
    const selected =
      matches.find(({ match }) => match.units.includes(unit)) ??
      matches.find(({ match }) => match.units.some((other) => getDimension(other) === getDimension(unit))) ??
      matches.find(({ match }) => match.units.length === 0);
    if (selected !== undefined) this.selectedByFirstCode.set(matches[0].match.code, selected);
    return selected;
  }
}

/** Returns what a UCUM unit shares with its multiples: "g/L" for "mg/dL". */
function getDimension(unit: string): string {
  return unit.replace(scalePattern, "").replace("[IU]", "U").replace("m3", "L").replace("eq", "mol");
}
