import { type Command, Option } from "commander";
import { z } from "zod";
import { disablePretenuring } from "../../core/memory.ts";
import { deferOptimization } from "../../io/threads.ts";
import { TagSession } from "../../tagger/index.ts";
import { addOmopOptions, addPipelineOptions } from "../commands/tag.ts";
import { printWarning } from "../output.ts";
import type { TagFlags } from "../tag/run.ts";
import { toTaggerOptions } from "../tagger-options.ts";
import { type Method, parseValue, type Service, tableShape } from "./protocol.ts";

const optionalString = z.string().optional();
const streamSchema = z.object({
  streamId: optionalString,
  idColumn: optionalString,
  textColumn: optionalString,
  dateColumn: optionalString,
});
const describeSchema = streamSchema.extend({
  header: tableShape.header,
  keepColumns: z.array(z.string()),
  needsIds: z.boolean().optional(),
});
const scanSchema = streamSchema.extend({ dates: z.array(z.string()) });
const tagSchema = streamSchema.extend({
  ...tableShape,
  firstRow: z.int().optional(),
  output: z.enum(["records", "columns"]).default("records"),
});

export function addOptions(command: Command): Command {
  return addOmopOptions(addPipelineOptions(command)).addOption(
    new Option("--format <format>").choices(["jsonl", "omop"]),
  );
}

export async function createService(flags: TagFlags): Promise<Service> {
  disablePretenuring();
  const { encoding: _, format = "jsonl", ...rest } = flags;
  const session = await TagSession.create({
    ...rest,
    ...toTaggerOptions(flags),
    format,
    onAllCoresUsed: deferOptimization,
    onWarning: printWarning,
  });
  const describeTable: Method = async (parameters) => {
    const { header, keepColumns, ...options } = parseValue(describeSchema, parameters);
    return { result: session.describeTable(header, keepColumns, options) };
  };
  const scanDates: Method = async (parameters) => {
    const { dates, ...options } = parseValue(scanSchema, parameters);
    session.scanDates(dates, options);
    return {};
  };
  const tag: Method = async (parameters) => {
    const { header, rows, firstRow, output, ...options } = parseValue(tagSchema, parameters);
    const { result } = await session.enqueueTable({ header, rows, firstRow }, output, options);
    return { deferred: result.then(({ blocks, failures }) => ({ result: { failures }, body: blocks })) };
  };
  return { settings: session.settings, methods: { describeTable, scanDates, tag } };
}
