import { setImmediate } from "node:timers/promises";
import { strToU8, Zip, ZipDeflate } from "fflate";
import type { AnnotatedRecord } from "../tagger/annotated-record.ts";
import { formatAnnotatedJson } from "../tagger/formats/annotated-jsonl.ts";
import { formatBratRecord } from "../tagger/formats/brat/record.ts";
import { BratNameAllocator } from "../tagger/formats/brat/write.ts";

export const downloadFormats = ["brat", "jsonl"] as const;
export type DownloadFormat = (typeof downloadFormats)[number];

/** Yields the content of a download, one note at a time, so that the server answers other requests meanwhile. */
export async function* formatDownload(
  records: Iterable<AnnotatedRecord>,
  format: DownloadFormat,
): AsyncGenerator<Uint8Array> {
  for (const chunk of format === "brat" ? formatBratZip(records) : formatJsonl(records)) {
    yield chunk;
    await setImmediate();
  }
}

function* formatJsonl(records: Iterable<AnnotatedRecord>): Generator<Uint8Array> {
  for (const record of records) yield strToU8(formatAnnotatedJson(record));
}

function* formatBratZip(records: Iterable<AnnotatedRecord>): Generator<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error !== null) throw error;
    chunks.push(chunk);
  });
  const names = new BratNameAllocator();
  for (const record of records) {
    const name = names.allocate(record.id);
    for (const [suffix, content] of Object.entries(formatBratRecord(record))) {
      const file = new ZipDeflate(name + suffix, { level: 1 });
      zip.add(file);
      file.push(strToU8(content), true);
    }
    yield Buffer.concat(chunks.splice(0));
  }
  zip.end();
  yield Buffer.concat(chunks);
}
