import { writeFile } from "node:fs/promises";
import { encodeStored } from "../src/io/container.ts";
import { compileTerminologies } from "../src/terminology/builtin/compile.ts";
import { readTerminologyRows } from "../src/terminology/builtin/rows.ts";
import { getTerminologyPath, terminologyFormat } from "../src/terminology/builtin/terminology.ts";

/** Compiles data/terminology into one file per language, which both dist/ and src/ open at run time. */
export async function buildTerminology(): Promise<void> {
  for (const [lang, terminology] of compileTerminologies(readTerminologyRows()))
    await writeFile(getTerminologyPath(lang), encodeStored(terminologyFormat, terminology));
}
