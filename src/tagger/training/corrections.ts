import { countBelow } from "../../text/offsets.ts";
import { findSentenceBounds } from "../../text/sentences.ts";
import { type Tokens, tokenize } from "../../text/tokens.ts";
import { WordTable } from "../../text/words.ts";
import { flagNames } from "../annotated-record.ts";
import { getEntityKey, getMentionKey, getSentenceKey } from "../corrections.ts";
import { compareTokenRanges } from "../doc.ts";
import type { AnnotatedDocument, EntityAnnotation, PartialEntity } from "../entity.ts";
import type { CorrectedLink, Corrections, SentenceCorrection, SentenceEntity } from "../model.ts";
import type { Tagger } from "../tagger.ts";
import { findFragments } from "./assertions.ts";

/** One occurrence of a sentence in the reviewed notes. The token indices of its entities are relative to its start. */
interface ReviewedSentence {
  readonly key: string;
  readonly gold: readonly (SentenceEntity & EntityAnnotation & { readonly mentionKey: string })[];
  readonly predicted: readonly (SentenceEntity & PartialEntity)[];
}

type ReviewedEntity = ReviewedSentence["gold"][number];

/**
 * Returns the links and boundaries that annotators corrected in `documents`, and the entities and corrected flags that
 * the model does not reproduce there. Where occurrences of one sentence disagree, the last corrected one takes
 * precedence. `inherited` corrections are kept unless `documents` replace them.
 */
export function extractCorrections(
  documents: readonly AnnotatedDocument[],
  createTagger: (corrections?: Corrections) => Tagger<PartialEntity>,
  inherited?: Corrections,
): Corrections {
  const table = new WordTable();
  const tagSentences = (tagger: Tagger<PartialEntity>): ReviewedSentence[] =>
    documents.flatMap((document) => {
      const { entities } = tagger.tag(document);
      return alignSentences(tokenize(document.text, table), document.annotations, entities);
    });
  const sentences = { ...inherited?.sentences };
  for (const [key, occurrences] of Map.groupBy(tagSentences(createTagger()), (sentence) => sentence.key))
    sentences[key] = { entities: selectEntities(occurrences), assertions: {}, links: {} };
  // Flags depend on the entities, so they are predicted again with the corrected ones.
  const occurrences = tagSentences(createTagger({ sentences, links: {} }));
  for (const sentence of occurrences) addAttributes(sentences[sentence.key], sentence);
  const isNeeded = ({ entities, assertions, links }: SentenceCorrection): boolean =>
    entities !== undefined || Object.keys({ ...assertions, ...links }).length > 0;
  return {
    sentences: Object.fromEntries(Object.entries(sentences).filter(([, correction]) => isNeeded(correction))),
    links: { ...inherited?.links, ...selectMentionLinks(occurrences.flatMap(({ gold }) => gold)) },
  };
}

/** Omits a discontinuous entity, which the tagger cannot output. */
function alignSentences(
  tokens: Tokens,
  annotations: readonly EntityAnnotation[],
  predictions: readonly PartialEntity[],
): ReviewedSentence[] {
  const bounds = findSentenceBounds(tokens);
  const groupBySentence = <E extends EntityAnnotation>(entities: readonly E[]): Map<number, (E & SentenceEntity)[]> => {
    const aligned = entities.flatMap((entity) => {
      const fragments = findFragments(tokens, entity);
      return fragments.length === 1 ? { ...entity, ...fragments[0] } : [];
    });
    return Map.groupBy(aligned.sort(compareTokenRanges), ({ from }) => countBelow(bounds, from + 1) - 1);
  };
  const [gold, predicted] = [groupBySentence(annotations), groupBySentence(predictions)];
  return Array.from({ length: bounds.length - 1 }, (_, index) => {
    const start = bounds[index];
    const toRelative = <E extends SentenceEntity>(entity: E): E => ({
      ...entity,
      from: entity.from - start,
      to: entity.to - start,
    });
    return {
      key: getSentenceKey(tokens, { from: start, to: bounds[index + 1] }),
      gold: (gold.get(index) ?? []).map((entity) => ({
        ...toRelative(entity),
        mentionKey: getMentionKey(tokens, entity),
      })),
      predicted: (predicted.get(index) ?? []).map(toRelative),
    };
  });
}

function isCorrected({ review }: ReviewedEntity, fields: readonly string[]): boolean {
  return review?.corrected?.some((field) => fields.includes(field)) ?? false;
}

/** Returns undefined if no occurrence has a corrected span or group, and the tagger reproduces all of them. */
function selectEntities(occurrences: readonly ReviewedSentence[]): SentenceEntity[] | undefined {
  const formatKeys = (entities: readonly SentenceEntity[]): string =>
    `${entities.map((entity) => getEntityKey(entity)).sort()}`;
  const selected =
    occurrences.findLast(({ gold }) => gold.some((entity) => isCorrected(entity, ["spans", "group"]))) ??
    occurrences.findLast(({ gold, predicted }) => formatKeys(gold) !== formatKeys(predicted));
  return selected?.gold.map(({ from, to, group }) => ({ from, to, group }));
}

/** A flag may depend on text outside its sentence, such as a heading, so it is stored only if the classifier fails. */
function addAttributes({ assertions, links }: SentenceCorrection, { gold, predicted }: ReviewedSentence): void {
  const predictedByKey = new Map(predicted.map((entity) => [getEntityKey(entity), entity]));
  for (const entity of gold) {
    const key = getEntityKey(entity);
    const assertion = entity.review?.assertion;
    const isReproduced = flagNames.every((flag) => predictedByKey.get(key)?.assertion?.[flag] === assertion?.[flag]);
    if (assertion !== undefined && isCorrected(entity, flagNames) && !isReproduced) assertions[key] = assertion;
    if (isCorrected(entity, ["concepts"])) links[key] = listLinks(entity);
  }
}

/** A corrected link applies to its mention everywhere if at least half of the mention's reviewed occurrences have it. */
function selectMentionLinks(entities: readonly ReviewedEntity[]): Corrections["links"] {
  const links: Record<string, CorrectedLink[]> = {};
  for (const [key, sameMention] of Map.groupBy(entities, ({ mentionKey }) => mentionKey)) {
    for (const sameLinks of Map.groupBy(sameMention, ({ conceptIds }) => `${conceptIds}`).values()) {
      const corrected = sameLinks.findLast((entity) => isCorrected(entity, ["concepts"]));
      if (corrected !== undefined && 2 * sameLinks.length >= sameMention.length) links[key] = listLinks(corrected);
    }
  }
  return links;
}

function listLinks({ review }: ReviewedEntity): CorrectedLink[] {
  return review?.concepts.map(({ id, label }) => ({ id, label })) ?? [];
}
