import { createTagger, type PartialEntity } from "../../src/index.ts";

const taggers = {
  en: await createTagger({ lang: "en", disable: ["ner", "linker"] }),
  fr: await createTagger({ lang: "fr", disable: ["ner", "linker"] }),
};

/** Tags a text whose entities are given as "{name}", which is in the group CHEM, or as "{name|GROUP}". */
export function tagGivenEntities(lang: "en" | "fr", markup: string, date?: string): readonly PartialEntity[] {
  let text = "";
  const entities: { group: string; spans: [number, number][] }[] = [];
  for (const [part, name, group = "CHEM"] of markup.matchAll(/\{([^}|]+)(?:\|(\w+))?\}|./gsu)) {
    if (name !== undefined) entities.push({ group, spans: [[text.length, text.length + name.length]] });
    text += name ?? part;
  }
  return taggers[lang].tag({ id: "1", text, date, entities }).entities;
}

export function omitSpan<Fact extends { span: unknown }>(fact: Fact | undefined) {
  if (fact === undefined) return undefined;
  const { span: _, ...fields } = fact;
  return fields;
}
