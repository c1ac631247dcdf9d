import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTagger, trainTagger } from "../../src/index.ts";
import { decodeAnnotatedDocument } from "../../src/tagger/input.ts";
import { decodeMarkup } from "../../src/text/markup.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";

const tagger = await createTagger({ lang: "fr" });

function describeEntities(text: string) {
  const { entities } = tagger.tag({ id: "1", text });
  for (const entity of entities) expect(text.slice(...entity.spans[0])).toBe(entity.text);
  return entities.map(({ text, assertion }) =>
    [text, ...Object.keys(assertion).filter((flag) => assertion[flag])].join(" "),
  );
}

test.each([
  ["<p>Pas d&#39;asthme. Pas de fi&egrave;vre.</p>", ["asthme negated", "fi&egrave;vre negated"]],
  ['<div class="a"><b>Pas</b>&nbsp;de <i>toux</i></div>', ["toux negated"]],
  ["<p>Pas de fièvre</p><p>toux</p>", ["fièvre negated", "toux"]],
  ["<h2>Antécédents familiaux</h2>\n<ul>\n<li>asthme</li>\n<li>diabète</li></ul>", ["asthme family", "diabète family"]],
  ["<p><b>Antécédents familiaux :</b></p><p>Asthme.</p>", ["Asthme family"]],
  ["<style>p { asthme: 1 }</style><!-- diabète --><p>Toux.</p>", ["Toux"]],
  ["Toux.\\nPas d\\'asthme.\\r\\nPas de\\nfi\\u00e8vre.", ["Toux", "asthme negated", "fi\\u00e8vre negated"]],
])("tags %j with offsets into the given text", (text, expected) => {
  expect(describeEntities(text)).toEqual(expected);
});

test.each([
  ["a<br>\nb<br/><br/>c", "a\nb\n\nc"],
  ["<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>", "\n\na\tb\nc\n\n"],
  ["<p>dose <5 mg, <PATIENT>, a &lt; b<o:p></o:p></p>", "\n\ndose <5 mg, <PATIENT>, a < b\n\n"],
  ["&lt;b&gt;fi&amp;egrave;vre&lt;/b&gt; &#x1F600; &#146;", "fièvre 😀 ’"],
  ["no\\nedema", "no\nedema"],
  ["a\\.br\\b", "a\nb"],
  ["Voir C:\\notes\\test.txt \\nFin", "Voir C:\\notes\\test.txt \nFin"],
])("decodes %j", (source, expected) => expect(decodeMarkup(source)?.text).toBe(expected));

test.each([
  "Dose <5 mg, puis >10 mg.",
  "a < b and c > d",
  "if a <b and c> d",
  "<NOM> vu le <DATE>, <b> inconnu",
  "H&P; D&C; R&D",
  "C:\\notes\\new\\test.txt, \\\\server\\notes\\n1",
  "oui\\non, left\\right, TA 120\\80, positive\\negative",
])("leaves the plain text %j unchanged", (text) => expect(decodeMarkup(text)).toBeUndefined());

test("every word of the decoded text maps to a source span that maps back to it", async () => {
  const fragment = fc.constantFrom(
    "ab",
    " ",
    "\n",
    "<b>",
    "</b>",
    "<p>",
    "<br>",
    "<li>",
    "<!--",
    "-->",
    "&eacute;",
    "&lt;",
    "\\n",
    "\\u00e8",
    ".",
    "<",
    "&",
  );
  await fc.assert(
    fc.property(fc.array(fragment, { maxLength: 30 }), (fragments) => {
      const plain = decodeMarkup(fragments.join(""));
      for (const { index, 0: word } of plain?.text.matchAll(/\p{L}+/gu) ?? []) {
        const span = [index, index + word.length] as const;
        expect(plain?.toPlainSpan(plain.toSourceSpan(span))).toEqual(span);
      }
    }),
  );
});

test("RTF is rejected with AX271, in tagging and in training", async () => {
  const text = "{\\rtf1\\ansi Pas de fi\\'e8vre.}";
  expect(() => tagger.tag({ id: "1", text })).toThrow(/AX271 .*RTF/);
  const directory = createTempDirectory({ "1.txt": text, "1.ann": "" });
  await expect(trainTagger({ lang: "fr", corpora: [directory], out: join(directory, "model") })).rejects.toThrow(
    "1.txt: AX271",
  );
});

test("training reads the annotations of an HTML note in its decoded text", () => {
  const annotations = [{ group: "DISO", spans: [[10, 23] as const] }];
  const decoded = decodeAnnotatedDocument({ id: "1", text: "<p>Pas de fi&egrave;vre.</p>", annotations });
  expect(decoded.text.slice(...decoded.annotations[0].spans[0])).toBe("fièvre");
});

test("an RTF cell gives an error record, and the other notes are tagged", () => {
  const cwd = createTempDirectory({ "notes.csv": "id,text\n1,{\\rtf1 Toux.}\n2,Toux.\n" });
  const { stdout } = runCli(["tag", "notes.csv", "--format", "jsonl"], { cwd });
  expect(parseJsonLines(stdout)).toMatchObject([
    { id: "1", error: { code: "AX271" } },
    { id: "2", entities: [{ text: "Toux" }] },
  ]);
});
