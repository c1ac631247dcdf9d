import { posix } from "node:path";
import { format, getFormatInfo, isValidFormat } from "numfmt";
import { AxiomineError } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import type { ArchiveMember } from "../source.ts";
import { getLocalName, type XmlAttributes, type XmlHandler, XmlReader } from "../xml/read.ts";
import { formatCellValue, uncomputedFormulaCell } from "./cell.ts";
import { createInvalidTableFileError, createTooManyCellsError } from "./errors.ts";
import type { TableRow } from "./table.ts";

export interface Worksheet {
  readonly name: string;
  /** The rows that have a value. A cell with no value is a hole in `cells`. */
  readonly rows: readonly TableRow[];
}

type NumberFormatter = (value: number) => string;

interface PackageRelationship {
  readonly id: string;
  /** The last segment of the type's URI, which is the same in Strict and Transitional files. */
  readonly type: string;
  readonly path: string;
}

const maxRowNumber = 1_048_576;
const millisecondsPerDay = 86_400_000;

/** Reads the worksheets of a SpreadsheetML package (ECMA-376 Part 1, section 18). `members` are its zip entries. */
export async function readWorksheets(file: string, members: readonly ArchiveMember[]): Promise<Worksheet[]> {
  try {
    return await new WorkbookReader(file, members).read();
  } catch (error) {
    // The XML parser's messages may quote a cell.
    const isXmlError = error instanceof AxiomineError && /^AX3/.test(error.problem.code);
    throw isXmlError ? createInvalidTableFileError(file, "xlsx workbook") : error;
  }
}

class WorkbookReader {
  private readonly file: string;
  private readonly memberByPath: ReadonlyMap<string, ArchiveMember>;
  private readonly sharedStrings: string[] = [];
  /** By style index. */
  private readonly formatters: NumberFormatter[] = [];
  private is1904 = false;
  private cellCount = 0;

  constructor(file: string, members: readonly ArchiveMember[]) {
    this.file = file;
    // Part names are case-insensitive.
    this.memberByPath = new Map(members.map((member) => [member.name.slice(file.length + 1).toLowerCase(), member]));
  }

  async read(): Promise<Worksheet[]> {
    const workbook = (await this.readRelationships("")).find(({ type }) => type === "officeDocument");
    this.assertValid(workbook !== undefined);
    const relationships = await this.readRelationships(workbook.path);
    const sheets: { name: string; path: string }[] = [];
    await this.readPart(workbook.path, {
      open: (tag, attributes) => {
        if (tag === "workbookPr") this.is1904 ||= ["1", "true"].includes(attributes.date1904);
        if (tag !== "sheet") return;
        const id = Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1];
        const relationship = relationships.find((candidate) => candidate.id === id);
        this.assertValid(relationship !== undefined);
        // Chart, dialog and macro sheets contain no table.
        if (relationship.type === "worksheet") sheets.push({ name: attributes.name, path: relationship.path });
      },
    });
    for (const { type, path } of relationships) {
      if (!this.memberByPath.has(path)) continue;
      if (type === "sharedStrings") await this.readSharedStrings(path);
      if (type === "styles") await this.readStyles(path);
    }
    this.assertValid(new Set(sheets.map(({ path }) => path)).size === sheets.length);
    const worksheets: Worksheet[] = [];
    for (const { name, path } of sheets) worksheets.push({ name, rows: await this.readRows(path) });
    return worksheets;
  }

  private assertValid(condition: boolean): asserts condition {
    if (!condition) throw createInvalidTableFileError(this.file, "xlsx workbook");
  }

  /** Calls `open` and `close` with local names, and skips phonetic runs, which are not part of a cell's text. */
  private async readPart(path: string, { open, close }: Partial<XmlHandler>): Promise<void> {
    const member = this.memberByPath.get(path);
    this.assertValid(member !== undefined);
    let isPhonetic = false;
    await new XmlReader(member.open()).read({
      open: (name, attributes, text) => {
        const tag = getLocalName(name);
        isPhonetic ||= tag === "rPh";
        open?.(tag, attributes, text);
      },
      close: (name, text) => {
        const tag = getLocalName(name);
        if (!isPhonetic) close?.(tag, text);
        if (tag === "rPh") isPhonetic = false;
      },
    });
  }

  private async readRelationships(partPath: string): Promise<PackageRelationship[]> {
    const { dir, base } = posix.parse(partPath);
    const relationships: PackageRelationship[] = [];
    await this.readPart(posix.join(dir, "_rels", `${base}.rels`), {
      open: (tag, { Id: id, Type: type = "", Target: target = "" }) => {
        const path = posix.resolve("/", dir, target).slice(1).toLowerCase();
        if (tag === "Relationship") relationships.push({ id, type: posix.basename(type), path });
      },
    });
    return relationships;
  }

  private async readSharedStrings(path: string): Promise<void> {
    let value = "";
    await this.readPart(path, {
      close: (tag, text) => {
        if (tag === "t") value += unescapeString(text);
        if (tag !== "si") return;
        this.sharedStrings.push(value);
        value = "";
      },
    });
  }

  private async readStyles(path: string): Promise<void> {
    const patternById = new Map<number, string>();
    let isInCellFormats = false;
    await this.readPart(path, {
      open: (tag, { numFmtId, formatCode }) => {
        const id = Number(numFmtId);
        if (tag === "numFmt") patternById.set(id, formatCode);
        isInCellFormats ||= tag === "cellXfs";
        if (tag !== "xf" || !isInCellFormats) return;
        this.formatters.push(createNumberFormatter(patternById.get(id) ?? getBuiltInPattern(id), this.is1904));
      },
      close: (tag) => {
        if (tag === "cellXfs") isInCellFormats = false;
      },
    });
  }

  private async readRows(path: string): Promise<TableRow[]> {
    const rows: TableRow[] = [];
    let [line, columnIndex, columnCount] = [0, -1, 0];
    let cells: string[] = [];
    let attributes: XmlAttributes = {};
    let value: string | undefined;
    let hasFormula = false;
    const addCell = (): void => {
      const isUncomputed = hasFormula && (value === undefined || (value === "" && attributes.t !== "str"));
      const cell = isUncomputed ? uncomputedFormulaCell : this.formatCell(value ?? "", attributes);
      if (cell === "") return;
      columnCount = Math.max(columnCount, columnIndex + 1);
      if (this.cellCount + line * columnCount > limits.maxWorkbookCells)
        throw createTooManyCellsError(this.file, this.cellCount + line * columnCount);
      cells[columnIndex] = cell;
    };
    await this.readPart(path, {
      open: (tag, tagAttributes) => {
        // The address is optional, and defaults to the next row or column.
        const { r: address } = tagAttributes;
        if (tag === "row") {
          [line, columnIndex, cells] = [address === undefined ? line + 1 : Number(address), -1, []];
          this.assertValid(line >= 1 && line <= maxRowNumber);
        } else if (tag === "c") {
          columnIndex = address === undefined ? columnIndex + 1 : parseColumnIndex(address);
          this.assertValid(columnIndex >= 0);
          [attributes, value, hasFormula] = [tagAttributes, undefined, false];
        }
      },
      close: (tag, text) => {
        if (tag === "v") value = text;
        else if (tag === "t") value = (value ?? "") + text;
        else if (tag === "f") hasFormula = true;
        else if (tag === "row" && cells.length > 0) rows.push({ line, cells });
        else if (tag === "c") addCell();
      },
    });
    this.cellCount += (rows.at(-1)?.line ?? 0) * columnCount;
    return rows;
  }

  private formatCell(value: string, { t: type = "n", s: style = "0" }: XmlAttributes): string {
    if (value === "") return "";
    if (type === "b") return String(value === "1" || value === "true");
    if (type === "d") return value.replace(/(?:T00:00:00)?(?:\.0+)?Z?$/, "");
    if (type !== "s" && type !== "n") return unescapeString(value);
    const number = Number(value);
    this.assertValid(type === "s" ? number in this.sharedStrings : Number.isFinite(number));
    return type === "s" ? this.sharedStrings[number] : (this.formatters[Number(style)] ?? formatGeneral)(number);
  }
}

/** Returns -1 if `address` does not start with one to three letters. */
function parseColumnIndex(address: string): number {
  const letters = /^[A-Z]{1,3}(?![A-Z])/i.exec(address)?.[0] ?? "";
  return [...letters].reduce((number, letter) => 26 * number + Number.parseInt(letter, 36) - 9, 0) - 1;
}

/** Decodes the type ST_Xstring, in which `_x000D_` is a carriage return. */
function unescapeString(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** Section 18.8.30, reduced to what `createNumberFormatter` distinguishes. */
function getBuiltInPattern(id: number): string {
  const isDate = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 58 && id !== 48 && id !== 49);
  return isDate ? "yyyy-mm-dd" : id === 2 ? "0.00" : "General";
}

/**
 * A pattern that adds zeros or literals is applied, because `038.9` and `38.9` are different codes. One that rounds the
 * value, scales it or groups its digits is not. Dates are in ISO 8601.
 */
function createNumberFormatter(pattern: string, is1904: boolean): NumberFormatter {
  if (!isValidFormat(pattern)) return formatGeneral;
  const { type, maxDecimals } = getFormatInfo(pattern);
  if (["date", "datetime", "time"].includes(type)) {
    const unixEpochSerial = is1904 ? 24_107 : 25_569;
    return (serial) => formatCellValue(new Date(Math.round((serial - unixEpochSerial) * millisecondsPerDay)));
  }
  const placeholders = pattern.replace(/"[^"]*"|[\\_*].|\[[^\]]*\]/g, "");
  if (!placeholders.includes("0") || /[,%/?]|E[+-]/i.test(placeholders)) return formatGeneral;
  return (value) => {
    const isExact = Math.abs(value) < 1e15 && Number(value.toFixed(Math.min(maxDecimals, 100))) === value;
    return isExact ? format(pattern, value).trim() : formatGeneral(value);
  };
}

/**
 * Excel stores 15 significant digits and zeroes the rest, so a longer number that ends in 0 must not be mistaken for an
 * id.
 */
function formatGeneral(value: number): string {
  return Math.abs(value) >= 1e15 && value % 10 === 0 ? value.toExponential().toUpperCase() : formatCellValue(value);
}
