import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { getDataPath } from "../../bench/data.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { startPostgres } from "../support/postgres.ts";

// The order, types, lengths and constraints are those of OMOP CDM 5.4.
const concept = "integer references concept";
const visitColumns = "provider_id integer, visit_occurrence_id integer, visit_detail_id integer";
const clinicalColumns = {
  condition_occurrence: `condition_concept_id ${concept} not null, condition_start_date date not null,
    condition_start_datetime timestamp, condition_end_date date, condition_end_datetime timestamp,
    condition_type_concept_id ${concept} not null, condition_status_concept_id ${concept}, stop_reason varchar(20),
    ${visitColumns}, condition_source_value varchar(50), condition_source_concept_id ${concept},
    condition_status_source_value varchar(50)`,
  drug_exposure: `drug_concept_id ${concept} not null, drug_exposure_start_date date not null,
    drug_exposure_start_datetime timestamp, drug_exposure_end_date date not null, drug_exposure_end_datetime timestamp,
    verbatim_end_date date, drug_type_concept_id ${concept} not null, stop_reason varchar(20), refills integer,
    quantity numeric, days_supply integer, sig text, route_concept_id ${concept}, lot_number varchar(50),
    ${visitColumns}, drug_source_value varchar(50), drug_source_concept_id ${concept}, route_source_value varchar(50),
    dose_unit_source_value varchar(50)`,
  measurement: `measurement_concept_id ${concept} not null, measurement_date date not null,
    measurement_datetime timestamp, measurement_time varchar(10), measurement_type_concept_id ${concept} not null,
    operator_concept_id ${concept}, value_as_number numeric, value_as_concept_id ${concept}, unit_concept_id ${concept},
    range_low numeric, range_high numeric, ${visitColumns}, measurement_source_value varchar(50),
    measurement_source_concept_id ${concept}, unit_source_value varchar(50), unit_source_concept_id ${concept},
    value_source_value varchar(50), measurement_event_id integer, meas_event_field_concept_id ${concept}`,
  procedure_occurrence: `procedure_concept_id ${concept} not null, procedure_date date not null,
    procedure_datetime timestamp, procedure_end_date date, procedure_end_datetime timestamp,
    procedure_type_concept_id ${concept} not null, modifier_concept_id ${concept}, quantity integer, ${visitColumns},
    procedure_source_value varchar(50), procedure_source_concept_id ${concept}, modifier_source_value varchar(50)`,
};
const exampleConceptIds = readFileSync("examples/athena/CONCEPT.csv", "utf8").match(/^\d+/gm);
const schema = `
  drop table if exists note_nlp, note, concept, person, ${Object.keys(clinicalColumns)};
  create table concept (concept_id integer primary key);
  create table person (person_id integer primary key);
  create table note (note_id integer primary key, note_text text not null);
  create table note_nlp (
    note_nlp_id integer primary key, note_id integer not null references note, section_concept_id integer references concept,
    snippet varchar(250), "offset" varchar(50), lexical_variant varchar(250) not null,
    note_nlp_concept_id integer references concept, note_nlp_source_concept_id integer references concept,
    nlp_system varchar(250), nlp_date date not null, nlp_datetime timestamp, term_exists varchar(1),
    term_temporal varchar(50), term_modifiers varchar(2000));
  insert into concept select unnest(array[0, ${exampleConceptIds}]);
  insert into concept select unnest(array[32858, 4171754, 4171755, 4171756, 4172704]);
  insert into person select generate_series(0, 9);
  ${Object.entries(clinicalColumns)
    .map(
      ([name, columns]) =>
        `create table ${name} (${name}_id integer primary key, person_id integer not null references person, ${columns});`,
    )
    .join("")}`;

const reports = parseJsonLines(gunzipSync(readFileSync(getDataPath("raw", "fr-case-reports.jsonl.gz"))).toString());
const edgeCaseNote = `😀 "Toux",\r\n\\.\r\n'); drop table note; -- Pas de fièvre.\nHypertension ${" ".repeat(300)}\nartérielle sous ramipril.`;
const notes = [edgeCaseNote, ...reports.slice(0, 199).map(({ text }) => text)].map((text, index) => [index + 1, text]);
const formatCsv = (rows: unknown[][]) => Papa.unparse([["note_id", "note_text"], ...rows]);

let postgres: ReturnType<typeof startPostgres>;
beforeAll(() => {
  postgres = startPostgres();
  return postgres.stop;
});
beforeEach(() => {
  postgres.runSql(schema);
  // One JSON value per line, since psql would end the copy at edgeCaseNote's line "\.".
  const lines = notes.map((note) => JSON.stringify(note).replaceAll("\\", "\\\\")).join("\n");
  postgres.runSql("drop table if exists raw; create table raw (note json)");
  postgres.runSql("copy raw from stdin", lines);
  postgres.runSql("insert into note select (note->>0)::integer, note->>1 from raw");
});

function runTag(rows: unknown[][], ...args: string[]) {
  const input = join(createTempDirectory({ "notes.csv": formatCsv(rows) }), "notes.csv");
  const omop = ["--format", "omop", "--omop-vocab", "examples/athena", "--omop-date", "2024-01-31"];
  return runCli(["tag", input, "--vocab", "examples/codes.tsv", ...omop, ...args]);
}

const loadCsv = (csv: string) => postgres.runSql("copy note_nlp from stdin (format csv, header match)", csv);
const getDataRows = (csv: string) => csv.trimEnd().split("\n").slice(1);

test("two partitions load into the standard NOTE_NLP table, and give the rows of a single run", () => {
  const partitions = [0, 1].map((parity) => runTag(notes.filter((_, index) => index % 2 === parity)).stdout);
  for (const partition of partitions) loadCsv(partition);
  const singleRunRows = getDataRows(runTag(notes).stdout);
  expect(partitions.flatMap(getDataRows).sort()).toEqual(singleRunRows.sort());
  expect(singleRunRows.length).toBeGreaterThan(5000);
  expect(postgres.runSql("select count(*), min(nlp_date), max(nlp_date) from note_nlp")).toBe(
    `${singleRunRows.length}|2024-01-31|2024-01-31`,
  );

  const selected = `substr(note_text, "offset"::integer + 1, length(lexical_variant))`;
  const mismatchQuery = `select count(*) from note_nlp join note using (note_id)
    where translate(${selected}, E'\\r\\n\\t', '   ') <> lexical_variant`;
  expect(postgres.runSql(mismatchQuery)).toBe("0");
  expect(
    postgres
      .runSql(`select left(lexical_variant, 12), note_nlp_concept_id, note_nlp_source_concept_id, term_exists
      from note_nlp where note_id = 1 and term_modifiers like '%Code=%' order by note_nlp_id`)
      .split("\n"),
  ).toEqual([
    "Toux|2000000102|2000000002|Y",
    "fièvre|2000000101|2000000001|N",
    "Hypertension|2000000104|2000000004|Y",
    "Hypertension|2000000104|2000000004|Y",
    "ramipril|0|0|Y",
  ]);
});

test("a second run on the same notes loads without key conflicts under another --omop-run", () => {
  const subset = notes.slice(0, 20);
  const first = runTag(subset).stdout;
  const second = runTag(subset, "--omop-run", "1");
  expect(second.stderr).toContain("bigint");
  postgres.runSql("alter table note_nlp alter note_nlp_id type bigint");
  loadCsv(first);
  loadCsv(second.stdout);
  expect(postgres.runSql("select count(*) from note_nlp")).toBe(`${2 * getDataRows(first).length}`);
  expect(() => loadCsv(first)).toThrow("duplicate key");
});

test("a failed note goes to --errors, an unmapped code is counted, and the rest loads", () => {
  const errors = join(createTempDirectory(), "errors.jsonl");
  const { status, stdout, stderr } = runTag([["N-9", "Toux."], notes[0]], "--errors", errors);
  loadCsv(stdout);
  expect([status, postgres.runSql("select distinct note_id from note_nlp")]).toEqual([1, "1"]);
  expect(parseJsonLines(readFileSync(errors, "utf8"))).toMatchObject([{ id: "N-9", error: { code: "AX253" } }]);
  expect(stderr).toMatch(/Unmapped codes: 1, .*ATC:C09AA05 \(1\)/);
});

test("two partitions of omop-cdm load into the clinical tables, with only the patient's affirmed facts", () => {
  for (const parity of [0, 1]) {
    const rows = notes
      .filter((_, index) => index % 2 === parity)
      .map(([id, text]) => [id, id % 10, "2024-01-31", text]);
    const cwd = createTempDirectory({
      "notes.csv": Papa.unparse([["note_id", "person_id", "note_date", "note_text"], ...rows]),
    });
    const vocabularies = ["--vocab", "examples/codes.tsv", "--vocab", "builtin", "--omop-vocab", "examples/athena"];
    const args = ["tag", join(cwd, "notes.csv"), ...vocabularies, "--format", "omop-cdm", "--out", join(cwd, "cdm")];
    expect(runCli(args).status).toBe(0);
    for (const table of ["note_nlp", ...Object.keys(clinicalColumns)])
      postgres.runSql(
        `copy ${table} from stdin (format csv, header match)`,
        readFileSync(join(cwd, "cdm", `${table}.csv`), "utf8"),
      );
  }
  for (const table of Object.keys(clinicalColumns)) {
    const query = `select count(*) > 100, bool_and(${table.split("_")[0]}_type_concept_id = 32858),
      bool_and(person_id = note_id % 10) from ${table} left join note on note_id = ${table}_id / 1000`;
    expect(postgres.runSql(query), table).toBe("t|t|t");
  }
  expect(
    postgres.runSql("select bool_and(drug_exposure_end_date >= drug_exposure_start_date) from drug_exposure"),
  ).toBe("t");
  const unsupportedRowQuery = `select count(*) from condition_occurrence where condition_concept_id <> 0 and not exists (
    select from note_nlp where note_id = condition_occurrence_id / 1000 and note_nlp_concept_id = condition_concept_id
      and term_modifiers like 'Negation=false;Hypothetical=false;Family=false;%')`;
  expect(postgres.runSql(unsupportedRowQuery)).toBe("0");
  const firstNoteQuery = `select string_agg(condition_concept_id::text, ' ' order by condition_occurrence_id)
    from condition_occurrence where condition_occurrence_id / 1000 = 1 and condition_concept_id <> 0`;
  expect(postgres.runSql(firstNoteQuery)).toBe("2000000102 2000000104");
});
