import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText, openMainInput, openText } from "../../src/io/read.ts";
import { readAllText } from "../../src/io/source.ts";
import { createTempDirectory } from "../support/files.ts";

const writeInput = (content: string | Uint8Array) => join(createTempDirectory({ file: content }), "file");
const text = "Œdème à 5 €\r\nfin";

test.each([
  ["UTF-8", Buffer.from(text)],
  ["UTF-8 with a byte-order mark", Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE", Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["gzip", gzipSync(text)],
  ["two gzip members", Buffer.concat([gzipSync(text.slice(0, 4)), gzipSync(text.slice(4))])],
])("reads %s", async (_, bytes) => expect(await readAllText(openText(writeInput(bytes)))).toBe(text));

test.each(["", "a", "é"])("reads the short file %j", async (shortText) => {
  expect(await readAllText(openText(writeInput(shortText)))).toBe(shortText);
});

test("an encoding applies to the main input, or to the file that it names", async () => {
  const path = writeInput(Uint8Array.of(0x8c, 0x80));
  expect(await readAllText(openMainInput(path, { encoding: "windows-1252" }))).toBe("Œ€");
  expect(await readAllText(openText(path, { encodings: { [path]: "windows-1252" } }))).toBe("Œ€");
  await expect(readAllText(openText(path, { encoding: "windows-1252" }))).rejects.toThrow("AX104");
  expect(() => openMainInput(path, { encoding: "klingon" })).toThrow("AX100");
});

test.each([
  ["a byte of another encoding", Buffer.from("a\nb\ncé\n", "latin1"), /file:3: AX104 .*--encoding/],
  [
    "an invalid byte after a replacement character",
    Buffer.from([...Buffer.from("a\ufffd\nb\n"), 0xff, 10]),
    /file:3: AX104/,
  ],
  ["an invalid first byte", Buffer.from("é\nb\nc\n", "latin1"), /file:1: AX104/],
  ["a truncated character", Buffer.from("a\né").subarray(0, -1), /file:2: AX104/],
  ["UTF-16 with no byte-order mark", Buffer.from("abc", "utf16le"), /file:1: AX104 .*utf-16le/],
  ["a value that is padded with NUL", Buffer.from("id,text\n1,Toux.\0\n"), /file:2: AX104 .*NUL/],
  ["a truncated gzip", gzipSync(text.repeat(99)).subarray(0, -9), /file: AX103/],
])("rejects %s", async (_, bytes, message) => {
  await expect(readAllText(openText(writeInput(bytes)))).rejects.toThrow(message);
});

test("a missing file and a directory give the system's error message", async () => {
  await expect(readAllText(openText("no/such/file"))).rejects.toThrow("AX101 Cannot read it: no such file");
  await expect(readAllText(openText(createTempDirectory()))).rejects.toThrow("AX101");
});

test("the decoded text does not depend on chunk boundaries", async () => {
  const texts = fc.string({ unit: "binary" }).map((generated) => `abc${generated.replaceAll("\0", "")}`);
  await fc.assert(
    fc.asyncProperty(texts, fc.integer({ min: 3, max: 9 }), async (generated, chunkSize) => {
      const bytes = Buffer.from(generated);
      async function* generateChunks() {
        for (let offset = 0; offset < bytes.length; offset += chunkSize)
          yield bytes.subarray(offset, offset + chunkSize);
      }
      expect(await readAllText(decodeText("input", generateChunks()))).toBe(generated);
    }),
  );
});

test.each(["windows-1252", "latin1", "macintosh", "utf-16le"])(
  "rejects UTF-8 that is declared as %s",
  async (encoding) => {
    const path = writeInput(`${"a ".repeat(50_000)}Embolie éliminée`);
    await expect(readAllText(openMainInput(path, { encoding }))).rejects.toThrow(/file: AX270 .*file=utf-8/);
  },
);

test.each([
  ["ASCII", Buffer.from("Toux."), "windows-1252", "Toux."],
  ["UTF-8 with a byte-order mark", Buffer.from("\ufeffé"), "windows-1252", "é"],
  ["É before a no-break space", Buffer.from("TRAITÉ\u00a0: oui", "latin1"), "windows-1252", "TRAITÉ\u00a0: oui"],
  ["UTF-16 with no byte-order mark", Buffer.from("Toux.", "utf16le"), "utf-16le", "Toux."],
])("reads %s under another encoding than UTF-8", async (_, bytes, encoding, expected) => {
  expect(await readAllText(openMainInput(writeInput(bytes), { encoding }))).toBe(expected);
});
