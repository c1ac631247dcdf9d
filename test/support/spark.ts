import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ensureSparkEnv } from "../../bench/spark.ts";

/** Starts a standalone master and two workers of one core each, all on loopback. */
export async function startSpark() {
  const python = ensureSparkEnv();
  const directory = mkdtempSync(join(tmpdir(), "axiomine-spark-"));
  const env = {
    ...process.env,
    PATH: `${dirname(python)}:${process.env.PATH}`,
    PYSPARK_PYTHON: python,
    SPARK_LOCAL_IP: "127.0.0.1",
    SPARK_LOCAL_DIRS: directory,
    SPARK_MASTER_OPTS: "-Dspark.master.rest.enabled=false",
    // Five short-lived JVMs start much faster with only the C1 compiler.
    JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
  };
  const children: ChildProcess[] = [];
  const launchProcess = (program: string, args: string[], cwd = directory) => {
    const child = spawn(join(dirname(python), program), args, { cwd, env, detached: true });
    const launched = { child, log: "", status: once(child, "close").then(([status]) => status) };
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        launched.log += chunk;
      });
    }
    children.push(child);
    return launched;
  };
  const startDaemon = async (name: string, readyPattern: RegExp, ...args: string[]) => {
    const ports = ["--host", "127.0.0.1", "--port", "0", "--webui-port", "0"];
    const launched = launchProcess("spark-class", [`org.apache.spark.deploy.${name}`, ...ports, ...args]);
    for (; !readyPattern.test(launched.log); await setTimeout(100)) {
      if (launched.child.exitCode !== null) throw new Error(launched.log);
    }
    return launched;
  };
  const stop = () => {
    // Each child leads its own process group, which contains its executors.
    for (const { pid, exitCode } of children) if (exitCode === null) process.kill(-(pid as number), "SIGKILL");
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const addressPattern = /spark:\/\/127\.0\.0\.1:\d+/;
    const url = String(addressPattern.exec((await startDaemon("master.Master", addressPattern)).log));
    const resourceArgs = ["--cores", "1", "--memory", "1g"];
    const workers = await Promise.all(
      ["a", "b"].map((name) =>
        startDaemon("worker.Worker", /Successfully registered/, ...resourceArgs, "-d", join(directory, name), url),
      ),
    );
    const settings = [
      "driver.host=127.0.0.1",
      "ui.enabled=false",
      "scheduler.minRegisteredResourcesRatio=1",
      "scheduler.maxRegisteredResourcesWaitingTime=300s",
      "cores.max=2",
    ];
    const options = ["--master", url, ...settings.flatMap((setting) => ["--conf", `spark.${setting}`])];
    return {
      stop,
      submit: (cwd: string, args: string[]) => launchProcess("spark-submit", [...options, ...args], cwd),
      /** Returns the pids of this cluster's executors whose process tree has a command line that contains `text`. */
      findExecutorsRunning: (text: string) =>
        workers
          .flatMap(({ child }) => getChildPids(child.pid as number))
          .filter((executor) => isRunningCommand(executor, text)),
    };
  } catch (error) {
    stop();
    throw error;
  }
}

function isRunningCommand(pid: number, text: string): boolean {
  return (
    readOrEmpty(() => readFileSync(`/proc/${pid}/cmdline`, "utf8")).includes(text) ||
    getChildPids(pid).some((child) => isRunningCommand(child, text))
  );
}

function getChildPids(pid: number) {
  const readThreadChildren = (thread: string) =>
    readOrEmpty(() => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8"));
  const list = readOrEmpty(() => readdirSync(`/proc/${pid}/task`).map(readThreadChildren).join(" "));
  return list.split(" ").filter(Boolean).map(Number);
}

function readOrEmpty(read: () => string) {
  try {
    return read();
  } catch {
    return "";
  }
}
