import { emptyList } from "../../../core/collections.ts";
import { loadTerminology } from "../../../terminology/builtin/terminology.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { getText, Tokenizer } from "../../../text/tokens.ts";
import { type Doc, type DocEntity, segmentTokens, type UnlinkedList } from "../../doc.ts";
import type { Component, ComponentContext, EncoderLinker } from "../../pipeline.ts";
import { minLinkScore } from "./link-result.ts";
import { Linker, withVia } from "./linker.ts";
import { mergeMatchedLinks } from "./matched-links.ts";
import { findFragments } from "./name-fragments.ts";
import { TerminologyLinker } from "./terminology-linker.ts";

/** A linker that has cached more distinct mentions is replaced. */
const maxCachedMentions = 100_000;
/** A longer input entity is not a concept's name, and is not looked up. */
const maxNameLength = 1000;

/** The text that was looked up for each entity that no vocabulary's name matched: a short form gives its long form. */
type QueryByEntity = Map<DocEntity, string>;

/**
 * Assigns each entity's concepts: by the names of the user's vocabularies, by those of the built-in terminology, and
 * then with the encoder if there is one.
 */
export function createLinkerComponent(context: ComponentContext): Component {
  const { getModel, vocabulary, embeddingLinker, table, config } = context;
  const linkers = new Map<LanguageCode, Linker>();
  const terminologyLinkers = new Map<LanguageCode, TerminologyLinker>();
  const tokenizer = new Tokenizer(table);
  const createLinker = (lang: LanguageCode): Linker => new Linker(vocabulary, getModel(lang), table, minLinkScore);
  const createTerminologyLinker = (lang: LanguageCode): TerminologyLinker => new TerminologyLinker(lang, context);

  function linkToVocabulary(doc: Doc, entities: readonly DocEntity[], queries: QueryByEntity | undefined): void {
    const linker = getCachedLinker(linkers, doc.lang, createLinker);
    const linkAll = (
      linked: readonly DocEntity[],
      link: (unlinked?: UnlinkedList) => DocEntity["concepts"][],
    ): void => {
      const unlinked: UnlinkedList | undefined = queries && [];
      const links = link(unlinked);
      let offset = 0;
      for (let index = 0; index < linked.length; index++) {
        const entity = linked[index];
        entity.concepts = links[index];
        if (unlinked !== undefined && links[index]?.length === 0) queries?.set(entity, unlinked[2 * offset++]);
      }
    };
    const isAligned = ({ input, from, to }: DocEntity): boolean =>
      input === undefined || input.text === getText(doc.tokens, from, to);
    const aligned = entities.filter(isAligned);
    linkAll(aligned, (unlinked) => linker.link(doc, aligned, unlinked));
    // An entity that is discontinuous or splits a token is linked by its exact text.
    for (const entity of aligned.length === entities.length ? [] : entities.filter((entity) => !isAligned(entity))) {
      const tokens = tokenizer.tokenize(getEntityText(doc, entity));
      const mentions = [{ from: 0, to: tokens.count, group: entity.group }];
      linkAll([entity], (unlinked) => linker.link(segmentTokens(tokens), mentions, unlinked));
    }
  }

  /** Returns the entities that could have a link and have none, if the encoder or `doc.unlinked` needs them. */
  function linkByNames(doc: Doc): QueryByEntity | undefined {
    const queries: QueryByEntity | undefined = (embeddingLinker ?? doc.unlinked) && new Map();
    const entities = doc.entities.filter(
      ({ isContext, input }) => !isContext && (input?.text.length ?? 0) <= maxNameLength,
    );
    if (entities.length === 0) return queries;
    const fragments = findFragments(doc.tokens, entities, loadTerminology(doc.lang).compounds);
    const wholeNames = fragments.size === 0 ? entities : entities.filter((entity) => !fragments.has(entity));
    if (vocabulary.size > 0) linkToVocabulary(doc, wholeNames, queries);
    if (doc.matchedSources !== undefined) {
      for (const entity of wholeNames) entity.concepts = mergeMatchedLinks(vocabulary, doc, entity, doc.matchedSources);
      if (queries !== undefined) updateQueries(queries, doc, wholeNames);
    }
    if (config.terminology === undefined) return queries;
    const terminologyLinker = getCachedLinker(terminologyLinkers, doc.lang, createTerminologyLinker);
    terminologyLinker.link(doc, entities, fragments);
    if (queries !== undefined) {
      const isLinkable = (entity: DocEntity): boolean =>
        vocabulary.size > 0 || terminologyLinker.getSystem(entity) !== undefined;
      updateQueries(queries, doc, wholeNames.filter(isLinkable));
    }
    return queries;
  }

  async function linkWithEncoder(doc: Doc, encoderLinker: EncoderLinker): Promise<void> {
    for (const [entity, query] of linkByNames(doc) ?? []) {
      const candidates = await encoderLinker.link(query, entity.group, getModel(doc.lang));
      const links = terminologyLinkers.get(doc.lang)?.excludeOtherSystems(candidates, entity) ?? candidates;
      if (links.length === 0) doc.unlinked?.push(query, entity.group);
      const isShortForm = query.replace(/\s/g, "") !== getEntityText(doc, entity).replace(/\s/g, "");
      entity.concepts = isShortForm ? withVia(links, query) : links;
    }
  }

  return {
    name: "linker",
    requires: ["tokens", "abbreviations", "entities"],
    assigns: ["concepts"],
    process(doc: Doc): void | Promise<void> {
      for (const entity of doc.entities) entity.concepts = emptyList;
      if (embeddingLinker !== undefined) return linkWithEncoder(doc, embeddingLinker);
      if (vocabulary.size === 0 && config.terminology !== "links") return;
      for (const [entity, query] of linkByNames(doc) ?? []) doc.unlinked?.push(query, entity.group);
    },
  };
}

/** Leaves in `queries` exactly those of `entities` that have no link. */
function updateQueries(queries: QueryByEntity, doc: Doc, entities: readonly DocEntity[]): void {
  for (const entity of entities) {
    if (entity.concepts?.length === 0) queries.getOrInsert(entity, getEntityText(doc, entity).replace(/\s+/g, " "));
    else queries.delete(entity);
  }
}

function getCachedLinker<L extends { readonly size: number }>(
  linkers: Map<LanguageCode, L>,
  lang: LanguageCode,
  createLinker: (lang: LanguageCode) => L,
): L {
  if ((linkers.get(lang)?.size ?? 0) > maxCachedMentions) linkers.delete(lang);
  return linkers.getOrInsertComputed(lang, createLinker);
}

function getEntityText({ tokens }: Doc, { input, from, to }: DocEntity): string {
  return input?.text ?? getText(tokens, from, to);
}
