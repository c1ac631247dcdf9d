import { addDays, formatDay } from "../../../text/dates/calendar.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { countBelow } from "../../../text/offsets.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import { PairClassifier } from "../../facts/pair-classifier.ts";
import { TargetList } from "../../facts/targets.ts";
import type { Component, ComponentContext } from "../../pipeline.ts";
import { attachDates } from "./attach.ts";
import { DateFinder } from "./finder.ts";
import { dateSeries, dateTables } from "./results.ts";

/** A condition or a procedure is historical if its date is more than this many days before the note's. */
const maxEpisodeDays = 90;
/** The number of dates that are compared with the results of one entity. */
const maxSeriesLength = 16;

/** Finds dates by grammar, resolves them against the note's date, and ties them to entities with the pair classifier. */
export function createDatesComponent(context: ComponentContext): Component {
  const classifier = new PairClassifier("date", context);
  const finderByLanguage = new Map<LanguageCode, DateFinder>();
  return {
    name: "dates",
    requires: ["tokens", "bounds", "entities", "domain"],
    assigns: ["date"],
    process(doc: Doc): void {
      if (doc.entities.length === 0) return;
      const candidates = finderByLanguage
        .getOrInsertComputed(doc.lang, (lang) => new DateFinder(lang))
        .findCandidates(doc);
      if (candidates.length === 0) return;
      const targets = new TargetList(doc.entities, ({ domain }) => domain !== undefined);
      attachDates(doc, candidates, targets, classifier);
      const starts = candidates.map(({ from }) => from);
      for (const entity of targets.entities) {
        if (entity.otherMeasurements === undefined) continue;
        const first = countBelow(starts, entity.to);
        dateSeries(doc, entity, candidates.slice(first, first + maxSeriesLength));
      }
      dateTables(doc, candidates, targets);
      for (const entity of targets.entities) {
        const alias = entity.date && targets.findAlias(doc.tokens, entity);
        if (alias !== undefined) alias.date ??= entity.date;
      }
      if (doc.date !== undefined) markHistorical(doc, formatDay(addDays(new Date(doc.date), -maxEpisodeDays)) ?? "");
    },
  };
}

/** Sets the flag on each entity whose date ends before `episodeStart`, and on the entities nested in it. */
function markHistorical({ entities }: Doc, episodeStart: string): void {
  let historicalEnd = 0;
  for (const entity of entities) {
    if (isBefore(entity, episodeStart)) historicalEnd = entity.to;
    const { assertion } = entity;
    if (entity.to <= historicalEnd && assertion !== undefined && !assertion.family && !assertion.historical)
      entity.assertion = { ...assertion, historical: true };
  }
}

/** "Since 2019" says that a condition continues. A drug's date is often that of its start. */
function isBefore({ domain, date }: DocEntity, limit: string): boolean {
  if (date?.value === undefined || date.boundary === "start") return false;
  return (domain === "condition" || domain === "procedure") && date.value < limit.slice(0, date.value.length);
}
