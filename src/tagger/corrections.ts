// The corrections that a trained model applies exactly, since its weights may not reproduce every one. They are keyed by
// hashes, so that the model stores no text of a note.

import { normalizeCase } from "../core/normalize.ts";
import { getText, type TokenRange, type Tokens } from "../text/tokens.ts";
import { compareTokenRanges, type Doc, type DocEntity } from "./doc.ts";
import type { CorrectedLink, Corrections, SentenceCorrection, SentenceEntity } from "./model.ts";
import type { Component } from "./pipeline.ts";

const keyLength = 12;
const correctedScore = 0.99;

/** A change to this function needs a new version of the tagger model's format. */
function hashKey(text: string): string {
  // Loaded on first use, since the module adds to start-up time.
  const { hash } = process.getBuiltinModule("node:crypto");
  return hash("sha256", text.replace(/\s+/g, " "), "base64").slice(0, keyLength);
}

export function getSentenceKey(tokens: Tokens, { from, to }: TokenRange): string {
  return hashKey(getText(tokens, from, to));
}

export function getMentionKey(tokens: Tokens, { from, to, group }: SentenceEntity): string {
  return hashKey(`${group} ${normalizeCase(getText(tokens, from, to))}`);
}

export function getEntityKey({ from, to, group }: SentenceEntity, sentenceStart = 0): string {
  return `${from - sentenceStart} ${to - sentenceStart} ${group}`;
}

/** Returns the components that apply `corrections`, for "entities" and by the name of the component that each follows. */
export function createCorrectionComponents({ sentences, links }: Corrections): Record<string, Component> {
  const matchesByDoc = new WeakMap<Doc, (TokenRange & SentenceCorrection)[]>();
  const findSentences = (doc: Doc): (TokenRange & SentenceCorrection)[] =>
    matchesByDoc.getOrInsertComputed(doc, ({ tokens, bounds }) =>
      Array.from({ length: bounds.length - 1 }, (_, index) => ({ from: bounds[index], to: bounds[index + 1] })).flatMap(
        (range) => {
          const correction = sentences[getSentenceKey(tokens, range)];
          return correction === undefined ? [] : { ...range, ...correction };
        },
      ),
    );

  /** Calls `callback` for each entity that starts in a corrected sentence. */
  function forEachEntity(
    doc: Doc,
    callback: (entity: DocEntity, key: string, sentence: SentenceCorrection) => void,
  ): void {
    let index = 0;
    for (const sentence of findSentences(doc)) {
      for (; index < doc.entities.length && doc.entities[index].from < sentence.to; index++) {
        const entity = doc.entities[index];
        if (entity.from >= sentence.from) callback(entity, getEntityKey(entity, sentence.from), sentence);
      }
    }
  }

  function correctEntities(doc: Doc): void {
    const replaced = new Set<DocEntity>();
    forEachEntity(doc, (entity, _, sentence) => sentence.entities && replaced.add(entity));
    const predictedByKey = new Map(replaced.values().map((entity) => [getEntityKey(entity), entity]));
    const corrected = findSentences(doc).flatMap(({ from: start, entities = [] }) =>
      entities
        .map(({ from, to, group }) => ({ from: start + from, to: start + to, group }))
        .filter(({ to }) => to <= doc.tokens.count)
        .map((entity) => predictedByKey.get(getEntityKey(entity)) ?? doc.createEntity(entity, correctedScore)),
    );
    doc.entities = [...doc.entities.filter((entity) => !replaced.has(entity)), ...corrected].sort(compareTokenRanges);
  }

  function correctAssertions(doc: Doc): void {
    forEachEntity(doc, (entity, key, { assertions }) => {
      entity.assertion = assertions[key] ?? entity.assertion;
    });
  }

  const hasMentionLinks = Object.keys(links).length > 0;
  function correctLinks(doc: Doc): void {
    if (hasMentionLinks) for (const entity of doc.entities) setLinks(entity, links[getMentionKey(doc.tokens, entity)]);
    forEachEntity(doc, (entity, key, sentence) => setLinks(entity, sentence.links[key]));
  }

  const createComponent = (process: (doc: Doc) => void): Component => ({
    name: "corrections",
    requires: [],
    assigns: [],
    process,
  });
  return {
    entities: createComponent(correctEntities),
    assertion: createComponent(correctAssertions),
    linker: createComponent(correctLinks),
  };
}

function setLinks(entity: DocEntity, links: readonly CorrectedLink[] | undefined): void {
  if (links !== undefined)
    entity.concepts = links.map(({ id, label }) => ({ id, label, score: 1, match: { kind: "exact", name: label } }));
}
