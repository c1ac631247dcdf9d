import { basename, dirname } from "node:path";
import { quoteExcerpt } from "../../core/error.ts";
import { isFile, listDirectory } from "../../io/files.ts";
import { type EncodingOptions, openText } from "../../io/read.ts";
import { readAllText } from "../../io/source.ts";
import { createIdRangeError } from "../errors.ts";
import { createIdRangeOptionError } from "./errors.ts";
import { type IdRange, parseIdRange } from "./minting.ts";
import { normalizeName } from "./submission.ts";

interface IdRangeAllocation extends IdRange {
  /** Such as "idrange:7". */
  readonly name: string;
  readonly owner: string;
}

/**
 * Returns the ranges of an ODK idranges file (Manchester syntax) whose owner or name is `owner`. If `owner` is
 * undefined, the file must have exactly one range.
 */
export function selectIdRanges(file: string, text: string, owner: string | undefined): IdRange[] {
  const allocations = parseAllocations(file, text);
  if (owner === undefined) {
    if (allocations.length === 1) return allocations;
    throw createIdRangeOptionError(`The idranges file has ${allocations.length} ranges, and none was selected.`, {
      file,
    });
  }
  const ownerRanges = allocations.filter((range) =>
    [range.name, range.owner].map(normalizeName).includes(normalizeName(owner)),
  );
  if (ownerRanges.length > 0) return ownerRanges;
  const partialMatch = allocations.find((range) => normalizeName(range.owner).includes(normalizeName(owner)));
  throw createIdRangeOptionError(
    `No range is allocated to ${quoteExcerpt(owner)}.${partialMatch ? ` The closest owner is "${partialMatch.owner}".` : ""}`,
    { file },
  );
}

/** The three properties are written with their own prefixes, or with their IAO ids if a tool has saved the file. */
function parseAllocations(file: string, text: string): IdRangeAllocation[] {
  const [header, ...frames] = text.replace(/^[ \t]*#.*/gm, "").split(/^[ \t]*Datatype:/m);
  const prefix = /(?:idprefix:|IAO[_:]0000599>?)\s*"([^"\s<>]+)"/.exec(header)?.[1];
  const digits = /(?:iddigits:|IAO[_:]0000596>?)\s*"?(\d\d?)\b/.exec(header)?.[1];
  if (prefix === undefined || digits === undefined) {
    throw createIdRangeOptionError(
      `Invalid idranges file: ${prefix === undefined ? "idprefix" : "iddigits"} is missing.`,
      { file },
    );
  }
  return frames.flatMap((frame) => {
    const [low, high] = [/[[,]\s*>(=?)\s*"?(\d+)/, /[[,]\s*<(=?)\s*"?(\d+)/].map((bound) => bound.exec(frame));
    if (low === null || high === null) return [];
    return {
      name: frame.trim().split(/\s/, 1)[0],
      owner: /(?:allocatedto:|IAO[_:]0000597>?)\s*"((?:[^"\\]|\\.)*)"/.exec(frame)?.[1].replace(/\\(.)/g, "$1") ?? "",
      prefix,
      digits: Number(digits),
      first: Number(low[2]) + (low[1] === "" ? 1 : 0),
      last: Number(high[2]) - (high[1] === "" ? 1 : 0),
    };
  });
}

/** Resolves `rangeSpec`: `CL:1-9`, an owner in the idranges file in the edit file's directory, or `FILE=OWNER`. */
export async function resolveIdRanges(
  rangeSpec: string,
  editFile: string,
  options: EncodingOptions,
): Promise<IdRange[]> {
  const range = parseIdRange(rangeSpec);
  if (range !== undefined) return [range];
  const [file, owner] = splitRangeSpec(rangeSpec);
  const files = file === undefined ? findIdRangesFiles(editFile) : [file];
  if (files.length !== 1) {
    const quantifier = files.length === 0 ? "no" : "more than one";
    throw createIdRangeOptionError(
      `${quoteExcerpt(rangeSpec)} is not a range, and ${quantifier} idranges file is in the edit file's directory.`,
    );
  }
  return selectIdRanges(files[0], await readAllText(openText(files[0], options)), owner);
}

/**
 * Returns the `FILE=OWNER` form of an `owner` from a request, which is never interpreted as a path. The file is that of
 * `defaultRangeSpec` if it has one, otherwise the one in the directory of `editFile`.
 */
export function qualifyRangeOwner(owner: string, editFile: string, defaultRangeSpec = ""): string {
  const [file] = splitRangeSpec(defaultRangeSpec);
  const files = file === undefined ? findIdRangesFiles(editFile) : [file];
  if (files.length === 1 && !owner.includes("=")) return `${files[0]}=${owner}`;
  const reason =
    files.length === 1 ? "" : `, and ${files.length} idranges files are in the directory of ${basename(editFile)}`;
  throw createIdRangeError(`${quoteExcerpt(owner)} is not a range of ids${reason}.`);
}

function splitRangeSpec(rangeSpec: string): [file: string | undefined, owner: string | undefined] {
  if (isFile(rangeSpec)) return [rangeSpec, undefined];
  const [, file, owner = rangeSpec] = /^(.+)=(.*)$/.exec(rangeSpec) ?? [];
  return [file, owner];
}

function findIdRangesFiles(editFile: string): string[] {
  return listDirectory(dirname(editFile)).filter((path) => /idranges\.owl$/.test(path));
}
