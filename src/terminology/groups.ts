/** The UMLS semantic types of each semantic group that the bundled taggers find. */
const semanticTypesByGroup = {
  ANAT: "017 018 021 022 023 024 025 026 029 030 031",
  CHEM: "103 104 109 114 116 120 121 122 123 125 126 127 129 130 131 192 195 196 197 200",
  DEVI: "074 075 203",
  DISO: "019 020 033 037 046 047 048 049 050 184 190 191",
  GEOG: "083",
  LIVB: "001 002 004 005 007 008 010 011 012 013 014 015 016 096 097 098 099 100 101 194 204",
  OBJC: "071 072 073 167 168",
  PHEN: "034 038 067 068 069 070",
  PHYS: "032 039 040 041 042 043 044 045 201",
  PROC: "058 059 060 061 062 063 065",
} as const;

export type UmlsGroup = keyof typeof semanticTypesByGroup;

export const umlsGroups = Object.keys(semanticTypesByGroup) as readonly UmlsGroup[];

/**
 * The group of a concept that its terminology classifies outside the ten groups, such as a gene or a qualifier value.
 * It is never assigned to an entity. In contrast, a concept with no group may belong to any group.
 */
export const otherGroup = "(other)";

export function isSemanticType(name: string): boolean {
  return /^T\d{3}$/.test(name) || name === "UnknownType";
}

/** Returns the group of a semantic type such as "T047", or undefined if it is outside the ten groups. */
export function getSemanticTypeGroup(type: string): UmlsGroup | undefined {
  return /^T\d{3}$/.test(type)
    ? umlsGroups.find((group) => semanticTypesByGroup[group].includes(type.slice(1)))
    : undefined;
}
