import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { cliPath, parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { createParquet, createXlsx } from "../support/tables.ts";

const vocabulary = "id\tlabel\tgroup\nV:1\ttoux\tDISO\nV:2\tasthme\tDISO\n";
const note = "Bilan 😀.\r\nPas de toux.\r\nAsthme connu.";
const toJsonLine = (id: unknown, text: unknown = note) => `${JSON.stringify({ id, text })}\n`;

/** Runs `tag` in a temporary directory with `files` and the vocabulary. */
function runTag(args: string, files = {}, input?: string | Uint8Array) {
  const cwd = createTempDirectory({ "v.tsv": vocabulary, ...files });
  const result = runCli(["tag", "--lang", "fr", "--vocab", "v.tsv", ...args.split(" ").filter(Boolean)], {
    cwd,
    input,
  });
  return { ...result, cwd, readOutput: (name: string) => readFileSync(join(cwd, name), "utf8") };
}

const getLinkedEntities = ({ entities }) =>
  entities
    .filter(({ concepts }) => concepts.length > 0)
    .map((entity) => [...entity.spans[0], entity.concepts[0].id, entity.assertion.negated]);
const expected = [
  [17, 21, "V:1", true],
  [24, 30, "V:2", false],
];

describe("inputs", async () => {
  test.each([
    ["7.txt", { "7.txt": note }],
    ["7.txt.gz", { "7.txt.gz": gzipSync(note) }],
    ["7.txt", { "7.txt": Buffer.from(`\ufeff${note}`, "utf16le") }],
    ["notes", { "notes/7.txt": note, "notes/7.ann": "" }],
    ["n.jsonl", { "n.jsonl": `\n${toJsonLine(7)}` }],
    ["n.jsonl --id-column n --text-column body", { "n.jsonl": JSON.stringify({ n: "7", body: note, text: "" }) }],
    ["n.csv", { "n.csv": `Export\r\n\r\nNote ID;Texte\r\n7;"${note}"\r\n` }],
    ["n.txt --id-column N° --text-column CR", { "n.txt": `N°\tCR\n7\t"${note}"\n` }],
    [
      "n.xlsx",
      {
        "n.xlsx": await createXlsx({
          Notes: [
            ["id", "text"],
            [7, note.replaceAll("\r", " ")],
          ],
        }),
      },
    ],
    [
      "spark",
      { "spark/part-0.snappy.parquet": createParquet({ note_id: [7n], note_text: [note] }), "spark/_SUCCESS": "" },
    ],
    ["n.txt", { "n.txt": "7|t|Bilan 😀. \n7|a|Pas de toux.  Asthme connu.\n\n" }],
    ["-", {}, toJsonLine("7")],
    ["- --text-column text", {}, `id,text\n7,"${note}"`],
  ])("%s (%#) gives the same record", (args, files, input?) => {
    const { status, stdout, stderr } = runTag(args, files, input);
    expect([status, stderr.match(/AX.*/)]).toEqual([0, null]);
    expect(parseJsonLines(stdout).map((record) => [record.id, getLinkedEntities(record)])).toEqual([["7", expected]]);
  });

  test("plain text on standard input is one document", () => {
    expect(parseJsonLines(runTag("-", {}, note).stdout).map(getLinkedEntities)).toEqual([expected]);
  });

  test("an empty document has no entities", () => {
    const { status, stdout } = runTag("a.txt b.jsonl", { "a.txt": "", "b.jsonl": toJsonLine("b", "") });
    expect([status, parseJsonLines(stdout)]).toMatchObject([
      0,
      [
        { id: "a", entities: [] },
        { id: "b", entities: [] },
      ],
    ]);
  });

  test("ids keep all their digits, and default to the document's location", () => {
    const files = {
      "n.jsonl": '{"id": 876543219999999105, "text": ""}\n{"text": ""}',
      "d/a/1.txt": "",
      "d/b/1.txt": "",
    };
    expect(parseJsonLines(runTag("n.jsonl d", files).stdout).map(({ id }) => id)).toEqual([
      "876543219999999105",
      "n:2",
      "a/1",
      "b/1",
    ]);
  });

  test("unsupported files in a directory are skipped with a warning", () => {
    expect(runTag("d", { "d/a.txt": "", "d/b.docx": "" }).stderr).toMatch(/warning: d: AX251 Skipped 1 file .*b\.docx/);
  });

  test("each JSONL record is output as soon as it arrives", async () => {
    const child = spawn(process.execPath, [cliPath, "tag", "-"]);
    child.stdin.write(toJsonLine(1, "Toux."));
    expect(JSON.parse(await once(child.stdout, "data"))).toMatchObject({ id: "1" });
    child.stdin.end();
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test.each([
    ["an apostrophe", "'"],
    ["a million spaces", " ".repeat(1e6)],
  ])("--cues extends the built-in cues, with %s between a cue's words", (_, separator) => {
    const { stdout } = runTag("a.txt --cues c.csv", {
      "a.txt": "Toux n'existe.",
      "c.csv": `Cue,Effect,Scope\nn${separator}existe,Negated,after`,
    });
    expect(parseJsonLines(stdout).map(getLinkedEntities)).toEqual([[[0, 4, "V:1", true]]]);
  });
});

describe("bad input", () => {
  test.each([
    ["none.txt", {}, "none.txt: AX101"],
    ["a.txt none.txt", { "a.txt": note }, "none.txt: AX101"],
    ["n.jsonl", { "n.jsonl": "\n" }, "n.jsonl:1: AX102"],
    ["n.jsonl", { "n.jsonl": "id,text\n1,Dupont\n" }, "n.jsonl:1: AX112"],
    ["n.jsonl", { "n.jsonl": '{"id": 1, "body": "Dupont"}' }, "n.jsonl:1: AX112"],
    ["n.jsonl.gz", { "n.jsonl.gz": gzipSync(toJsonLine(1)).subarray(0, 30) }, "n.jsonl.gz: AX103"],
    ["n.csv --format tsv", { "n.csv": "" }, "n.csv:1: AX102"],
    ["n.csv", { "n.csv": "id,text\n" }, "n.csv:1: AX250"],
    ["n.csv", { "n.csv": "id,body\n1,Dupont" }, "n.csv:1: AX110 .*--text-column"],
    ["n.csv --format omop --out o", { "n.csv": "number,text\n1,Dupont" }, "n.csv:1: AX110 .*--id-column"],
    ["a.txt --vocab w.csv", { "a.txt": "", "w.csv": "ref,label\n1,toux" }, "w.csv:1: AX110 .*,id=COLUMN"],
    ["n.csv --id-column number", { "n.csv": "id,text\n1,Dupont" }, "n.csv:1: AX110"],
    ["n.csv --out o", { "n.csv": 'id,text\n1,toux\n2,"Dupont' }, "n.csv:3: AX111"],
    ["a.txt", { "a.txt": Buffer.from("Dupont\né.", "latin1") }, "a.txt:2: AX104"],
    ["a.pdf", { "a.pdf": "%PDF-1.4" }, "a.pdf:1: AX250"],
    ["d", { "d/a.png": "" }, "d:1: AX250"],
    ["a.txt --cues c.csv", { "a.txt": "", "c.csv": "cue,effect\nzéro,denied" }, "c.csv:2: AX111"],
    ["a.txt --cues c.csv", { "a.txt": "", "c.csv": "cue,effect\n_ ans,negated" }, "c.csv:2: AX111"],
    ["a.txt --out a.txt", { "a.txt": note }, "a.txt: AX107"],
    ["a.txt --out v.tsv", { "a.txt": note }, "v.tsv: AX107"],
    ["a.txt --errors a.txt", { "a.txt": note }, "a.txt: AX107"],
    ["d --format brat --out d", { "d/a.txt": note }, "d/a.txt: AX107"],
    ["a.txt --format brat --out v.tsv", { "a.txt": note }, "v.tsv: AX106"],
    ["a.txt --format omop --omop-vocab d", { "a.txt": "", "d/x": "" }, "d/CONCEPT.csv: AX101"],
    [
      "a.txt --format omop --omop-vocab d",
      { "a.txt": "", "v.tsv": "id\tlabel\nR05\ttoux\n", "d/CONCEPT.csv": "", "d/CONCEPT_RELATIONSHIP.csv": "" },
      "AX100 .*prefix=",
    ],
    ["", {}, "AX100"],
    ["--text toux --format brat", {}, "AX100"],
    ["--text toux --out o --errors ./o", {}, "AX100"],
    ["--text toux --format omop --omop-date 2023-02-29", {}, "AX100"],
  ])("%s (%#) gives a one-line error, and changes no file", (args, files, expectedStart) => {
    const { status, stdout, stderr, cwd } = runTag(args, files);
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(new RegExp(`^${expectedStart}.*\n$`));
    expect(stderr).not.toContain("Dupont");
    const inputFiles = Object.entries({ "v.tsv": vocabulary, ...files });
    expect(readdirSync(cwd).sort()).toEqual([...new Set(inputFiles.map(([name]) => name.split("/")[0]))].sort());
    for (const [name, content] of inputFiles) expect(readFileSync(join(cwd, name))).toEqual(Buffer.from(content));
  });

  test("--out does not replace the file that standard input comes from", () => {
    const cwd = createTempDirectory({ "n.jsonl": toJsonLine(1) });
    const script = '"$0" "$1" tag - --out n.jsonl < n.jsonl';
    expect(spawnSync("sh", ["-c", script, process.execPath, cliPath], { cwd }).status).toBe(2);
    expect(readFileSync(join(cwd, "n.jsonl"), "utf8")).toBe(toJsonLine(1));
  });

  test("an invalid record gives an error record, and the run continues", () => {
    const lines = `{"id": "Dupont\n${toJsonLine("a")}${toJsonLine("b", null)}${toJsonLine({})}${toJsonLine("c")}`;
    const { status, stdout, stderr, readOutput } = runTag("n.jsonl --errors e.jsonl", { "n.jsonl": lines });
    const records = parseJsonLines(stdout);
    expect(records.map(({ id, error }) => `${id} ${error?.code ?? "ok"}`)).toEqual([
      "n:1 AX112",
      "a ok",
      "b AX112",
      "n:4 AX112",
      "c ok",
    ]);
    expect(parseJsonLines(readOutput("e.jsonl"))).toEqual(records.filter(({ error }) => error));
    expect(status).toBe(1);
    expect(stdout + stderr).not.toContain("Dupont");
  });

  test("an invalid file in a directory and an id that a spreadsheet rounded give error records", () => {
    const { status, stdout } = runTag("d n.csv", {
      "d/a.txt": Uint8Array.of(0xe9),
      "d/b.txt": "",
      "n.csv": "id;text\n1,23E+17;a",
    });
    expect([status, parseJsonLines(stdout).map(({ error }) => error?.code)]).toEqual([
      1,
      ["AX104", undefined, "AX252"],
    ]);
  });

  test("a closed pipe ends the run without an error", async () => {
    const child = spawn(process.execPath, [cliPath, "tag", "n.jsonl"], {
      cwd: createTempDirectory({ "n.jsonl": toJsonLine(1).repeat(20_000) }),
    });
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    await once(child.stdout, "data");
    child.stdout.destroy();
    expect([await once(child, "close"), stderr]).toEqual([[0, null], ""]);
  });

  test.each(["jsonl", "brat"])("Ctrl-C leaves no partial %s output", async (format) => {
    const cwd = createTempDirectory();
    const child = spawn(process.execPath, [cliPath, "tag", "-", "--format", format, "--out", "o"], { cwd });
    child.stdin.write(toJsonLine(1));
    await expect.poll(() => readdirSync(cwd), { timeout: 20_000 }).toHaveLength(1);
    child.kill("SIGINT");
    await once(child, "exit");
    expect(readdirSync(cwd)).toEqual([]);
  });
});

describe("outputs", () => {
  test("BRAT output has each text byte for byte, under a unique file name", () => {
    const { readOutput, cwd } = runTag("n.jsonl --format brat --out o", {
      "n.jsonl": toJsonLine("a") + toJsonLine("A", "") + toJsonLine("../x", ""),
    });
    expect(readOutput("o/a.txt")).toBe(note);
    expect(readOutput("o/a.ann")).toMatch(
      /^(T\d+)\tDISO 17 21\ttoux\nA\d+\tNegated \1\nN\d+\tReference \1 V:1\ttoux$/m,
    );
    expect(readdirSync(join(cwd, "o"))).toHaveLength(6);
    expect([existsSync(join(cwd, "o/A~2.txt")), existsSync(join(cwd, "x.txt"))]).toEqual([true, false]);
  });

  test("the extension of --out selects HTML or TSV", () => {
    expect(runTag("--text toux --out r.html").readOutput("r.html")).toMatch(
      /^<!doctype html>.*<mark data-group="DISO".*<\/html>\n$/s,
    );
    expect(runTag("--text toux --out r.tsv").readOutput("r.tsv")).toMatch(/^id\tlang.*\ntext\tfr\t0\t4\tDISO\ttoux\t/);
  });

  test("pretty output follows FORCE_COLOR and NO_COLOR", () => {
    const runPretty = (env: object) =>
      runCli(["tag", "--text", "Une pneumonie.", "--format", "pretty"], { env }).stdout;
    expect(runPretty({ FORCE_COLOR: "1", NO_COLOR: "" })).toContain("\x1b[");
    expect(runPretty({ FORCE_COLOR: "1", NO_COLOR: "1" })).not.toContain("\x1b[");
  });

  test("unlinked mentions are written to their file, and never to stderr", () => {
    const files = { "a.txt": "Une pneumonie. Une pneumonie. Une toux." };
    expect(runTag("a.txt --unlinked u.tsv", files).readOutput("u.tsv")).toBe(
      "text\tgroup\tcount\npneumonie\tDISO\t2\n",
    );
    expect(runTag("a.txt", files).stderr).toBe("Unlinked mentions: 2 of 3. --unlinked FILE lists the most frequent.\n");
  });
});
