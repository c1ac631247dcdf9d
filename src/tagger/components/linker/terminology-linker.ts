import { emptyList } from "../../../core/collections.ts";
import { type CodeSystem, codeSystems } from "../../../terminology/builtin/code-systems.ts";
import { umlsGroups } from "../../../terminology/groups.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import type { ConceptLink, Domain } from "../../entity.ts";
import type { ComponentContext } from "../../pipeline.ts";
import { CodeLinker, type LinkedMatch } from "./code-linker.ts";
import { CodedSources } from "./coded-sources.ts";
import { findDiagnosisPhrase } from "./diagnosis-phrase.ts";
import { LoincSelector } from "./loinc-selector.ts";

const systemByDomain: Readonly<Partial<Record<Domain, CodeSystem>>> = {
  condition: "ICD10",
  drug: "ATC",
  measurement: "LOINC",
};
/** For a pipeline whose `domain` component is disabled. */
const systemByGroup: Readonly<Record<string, CodeSystem>> = { DISO: "ICD10", CHEM: "ATC" };

/** Applies the built-in terminology to one language's entities, after they are linked to the user's vocabularies. */
export class TerminologyLinker {
  private readonly codeLinker: CodeLinker;
  /** Undefined if no vocabulary of the user has codes. */
  private readonly sources: CodedSources | undefined;
  /** The systems whose codes may give a link. */
  private readonly systems: readonly CodeSystem[];
  private readonly hasOwnLinks: boolean;
  private readonly hasDomains: boolean;

  constructor(lang: LanguageCode, { vocabulary, table, config }: ComponentContext) {
    this.codeLinker = new CodeLinker(lang, table, config.shortForms);
    const sources = new CodedSources(vocabulary, this.codeLinker.coder, table);
    this.sources = sources.systems.length === 0 ? undefined : sources;
    this.hasOwnLinks = config.terminology === "links";
    this.systems = this.hasOwnLinks ? codeSystems : sources.systems;
    this.hasDomains = config.components.includes("domain");
  }

  /** The number of cached mentions. */
  get size(): number {
    return this.codeLinker.size;
  }

  getSystem({ domain, group }: DocEntity): CodeSystem | undefined {
    return this.hasDomains ? domain && systemByDomain[domain] : systemByGroup[group];
  }

  /** Updates the `concepts` of `entities`. Those in `fragments` are only part of a name, so they need their context. */
  link(doc: Doc, entities: readonly DocEntity[], fragments: ReadonlySet<DocEntity>): void {
    if (this.systems.length === 0) return;
    const selector = new LoincSelector();
    const phrase = findDiagnosisPhrase(doc, entities, this.codeLinker.coder.normalizer);
    for (const entity of entities) {
      const system = this.getSystem(entity);
      entity.concepts = this.excludeOtherSystems(entity.concepts ?? emptyList, entity);
      if (system === undefined || !this.systems.includes(system)) continue;
      const matches = this.codeLinker.findCodes(doc, phrase?.disorders.includes(entity) ? phrase : entity, system);
      const best = system === "LOINC" && matches.length > 0 ? selector.select(matches, entity) : matches.at(0);
      const isFragment = fragments.size > 0 && fragments.has(entity) && best?.match.via === undefined;
      entity.concepts = this.mergeLinks(entity.concepts, isFragment ? undefined : best, system);
    }
  }

  /** A group of the user's own, which has no domain, may stand for any system. */
  excludeOtherSystems(links: readonly ConceptLink[], entity: DocEntity): readonly ConceptLink[] {
    if (links.length === 0 || this.sources === undefined) return links;
    const isCustomGroup = entity.domain === undefined && !(umlsGroups as readonly string[]).includes(entity.group);
    return isCustomGroup ? links : this.sources.excludeOtherSystems(links, this.getSystem(entity));
  }

  private mergeLinks(
    vocabularyLinks: readonly ConceptLink[],
    best: LinkedMatch | undefined,
    system: CodeSystem,
  ): readonly ConceptLink[] {
    const links = this.sources?.mergeLinks(vocabularyLinks, best?.match, system) ?? vocabularyLinks;
    if (!this.hasOwnLinks || best === undefined) return links;
    if (links.length === 0) return best.links;
    // The user's own link to this system has priority.
    if (links.some(({ id }) => id.startsWith(`${system}:`))) return links;
    return [...links, ...best.links].sort((a, b) => b.score - a.score);
  }
}
