import type { Evidence, Proposal, ProposedConjuncts, ProposedRestriction } from "../../definer/proposal.ts";
import type { VersionedFormat } from "../../io/container.ts";
import { createCodePointMap, mapSpan, type OffsetMap } from "../../text/offsets.ts";

/** Returns the proposal with its spans in another unit. `createOffsetMap` maps offsets to or from code points. */
export function convertOffsets(proposal: Proposal, createOffsetMap: (text: string) => OffsetMap): Proposal {
  const offsetMaps = { label: createOffsetMap(proposal.label), definition: createOffsetMap(proposal.definition) };
  const convertEvidence = (evidence: readonly Evidence[]): Evidence[] =>
    evidence.map((item) => ("span" in item ? { ...item, span: mapSpan(item.span, offsetMaps[item.field]) } : item));
  const convertRestriction = ({ role, filler, ...rest }: ProposedRestriction): ProposedRestriction => ({
    role,
    filler: filler.restrictions ? { ...filler, restrictions: filler.restrictions.map(convertRestriction) } : filler,
    ...rest,
    evidence: convertEvidence(rest.evidence),
  });
  const convertConjuncts = ({ parents, restrictions }: ProposedConjuncts): ProposedConjuncts => ({
    parents: parents.map((parent) => ({ ...parent, evidence: convertEvidence(parent.evidence) })),
    restrictions: restrictions.map(convertRestriction),
  });
  return {
    ...proposal,
    ...convertConjuncts(proposal),
    unmapped: proposal.unmapped.map(({ text, span }) => ({ text, span: mapSpan(span, offsetMaps.definition) })),
    considered: convertConjuncts(proposal.considered),
  };
}

/** One line for each proposal, with offsets in code points. */
export function* serializeProposalLines(proposals: Iterable<Proposal>): Generator<string> {
  for (const proposal of proposals)
    yield `${JSON.stringify({ ...convertOffsets(proposal, createCodePointMap), version: proposalLineFormat.version })}\n`;
}

/** A line is a `Proposal`, whose property names are public. Version 2 adds fillers with no or several named classes. */
export const proposalLineFormat: VersionedFormat = {
  kind: "file of proposals",
  version: 2,
  migrations: { 1: (record) => record },
};
