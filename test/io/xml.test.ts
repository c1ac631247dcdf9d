import { expect, test } from "vitest";
import { XmlReader } from "../../src/io/xml/read.ts";
import { createTextSource } from "../support/files.ts";

async function readEvents(xml: string, chunkSize = 64) {
  const events: unknown[] = [];
  const reader = new XmlReader(createTextSource(xml, chunkSize));
  await reader.read({
    open: (name, attributes, text) => events.push([name, attributes, events.length > 0 ? text : "", reader.line]),
    close: (name, text) => events.push([name, text, reader.line]),
  });
  return events;
}

test("a DOCTYPE ends at the first bracket outside its strings, comments and subset", async () => {
  const doctype = `<!DOCTYPE a SYSTEM "a>" [<!-- ]> ' --><?p ]> ?><!ENTITY e "]>&#65;"><!ENTITY e 'ignored'>]>`;
  expect((await readEvents(`${doctype}<a>&e;</a>`, 1))[1]).toEqual(["a", "]>A", 1]);
});

test("XML 1.1 may refer to a control character", async () => {
  expect((await readEvents('<?xml version="1.1"?><a>&#1;</a>'))[1]).toEqual(["a", "\x01", 1]);
});

test.each([
  ["<a>\n</b>", /:2: AX301 .*unexpected close tag/],
  ['<a\nx="1"\nx="2"/>', /:3: AX301 .*duplicate attribute: x/],
  ["<a\nx=1/>", /:2: AX301 .*unquoted attribute value/],
  ["<a>\n\n&nbsp;</a>", /:3: AX301 .*undefined entity/],
  ["<a>\n&#1;</a>", /:2: AX301/],
  ["<a>\n\x0c</a>", /:2: AX301 .*disallowed character/],
  ["<a/>\n<b/>", /:2: AX301 .*only one root/],
  ["<a/>\ntext", /:2: AX301 .*outside of root/],
  ["<!DOCTYPE a>\n<!DOCTYPE a><a/>", /:2: AX301/],
  ["<a>\n<b x='\n", /:3: AX302/],
])("%j is rejected with its line", (xml, message) => expect(readEvents(xml)).rejects.toThrow(message));
