import type { TermNormalizer } from "../../../terminology/terms/normalizer.ts";
import type { TokenRange } from "../../../text/tokens.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import { isPhraseDocument } from "../../phrase-document.ts";

/** The tokens that state one diagnosis, and the outermost disorders in them, which all take its code. */
export interface DiagnosisPhrase extends TokenRange {
  readonly disorders: readonly DocEntity[];
}

/** Returns undefined unless the document is one phrase, whose predicted disorders are in one clause. */
export function findDiagnosisPhrase(
  doc: Doc,
  entities: readonly DocEntity[],
  normalizer: TermNormalizer,
): DiagnosisPhrase | undefined {
  if (!isPhraseDocument(doc)) return undefined;
  const predicted = entities.filter(({ group, input }) => group === "DISO" && input === undefined);
  const disorders = predicted.filter(({ to }, index) => predicted.slice(0, index).every((outer) => outer.to < to));
  if (disorders.length === 0) return undefined;
  const [first, last] = [disorders[0], disorders[disorders.length - 1]];
  const terms = normalizer.normalize(doc.tokens, first.from, last.to);
  if (disorders.length > 1 && terms.some(({ clause }) => clause !== terms[0].clause)) return undefined;
  // The cue of an assertion precedes the disorder, and is not part of its name.
  const hasCue = Object.values(first.assertion ?? {}).some(Boolean);
  return { from: hasCue ? first.from : 0, to: doc.tokens.count, disorders };
}
