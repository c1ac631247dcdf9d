import { execFileSync } from "node:child_process";
import { chownSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Starts a server of Debian's PostgreSQL that listens only on a Unix socket in its temporary directory. */
export function startPostgres() {
  const versions = readdirSync("/usr/lib/postgresql").sort((a, b) => Number(b) - Number(a));
  const getProgramPath = (name: string) => join("/usr/lib/postgresql", versions[0], "bin", name);
  const directory = mkdtempSync(join(tmpdir(), "axiomine-postgres-"));
  const dataDirectory = join(directory, "data");
  // The server refuses to run as root.
  const getNobodyId = (option: string) => Number(execFileSync("id", [option, "nobody"], { encoding: "utf8" }));
  const owner = process.getuid?.() === 0 ? { uid: getNobodyId("-u"), gid: getNobodyId("-g") } : undefined;
  if (owner !== undefined) chownSync(directory, owner.uid, owner.gid);
  const options = { cwd: directory, env: { PGCLIENTENCODING: "UTF8" }, stdio: "pipe", encoding: "utf8" } as const;
  const runAdminCommand = (name: string, ...args: string[]) =>
    execFileSync(getProgramPath(name), ["-D", dataDirectory, ...args], { ...options, ...owner });
  runAdminCommand("initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--auth=trust", "--username=test");
  runAdminCommand("pg_ctl", "start", "--wait", "--log=log", `--options=-k ${directory} -c listen_addresses= -F`);
  return {
    /** Returns the result rows, with cells joined by "|". */
    runSql: (command: string, input?: string) =>
      execFileSync(getProgramPath("psql"), ["-XAtq", "-h", directory, "-U", "test", "postgres", "-c", command], {
        ...options,
        input,
      }).trimEnd(),
    stop() {
      runAdminCommand("pg_ctl", "stop", "--mode=immediate");
      rmSync(directory, { recursive: true });
    },
  };
}
