import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { chromium, type Page } from "playwright-core";
import { createCliCommand } from "../measure.ts";

export const token = randomUUID();
export const authorizationHeaders = { authorization: `Bearer ${token}` };

const usageReportScript = 'process.on("message", () => process.send(process.cpuUsage()))';

/**
 * Runs `serve` with a temporary state directory during `callback`. `getCpuTime` returns the CPU milliseconds of all its
 * threads.
 */
export async function withServer<Result>(
  options: string[],
  callback: (url: string, getCpuTime: () => Promise<number>) => Promise<Result>,
): Promise<Result> {
  const stateDirectory = mkdtempSync(join(tmpdir(), "axiomine-"));
  const [node, ...args] = createCliCommand("serve", "--port", "0", "--state", stateDirectory, ...options);
  const child = spawn(node, ["--import", `data:text/javascript,${encodeURIComponent(usageReportScript)}`, ...args], {
    env: { ...process.env, AXIOMINE_TOKEN: token },
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  const exited = once(child, "exit");
  const getCpuTime = async (): Promise<number> => {
    child.send("");
    const [{ user, system }] = await once(child, "message");
    return (user + system) / 1000;
  };
  try {
    // It writes to standard error once everything is loaded.
    const [[address]] = await Promise.all([child.stdout, child.stderr].map((pipe) => once(pipe as Readable, "data")));
    return await callback(String(address).trim(), getCpuTime);
  } finally {
    child.kill();
    await exited;
    rmSync(stateDirectory, { recursive: true });
  }
}

/** Opens the page of the server at `url` in Chromium, at laptop size and with the token, during `callback`. */
export async function withPage(url: string, hash: string, callback: (page: Page) => Promise<void>): Promise<void> {
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"]).toString().trim(),
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.goto(`${url}/?token=${token}${hash}`);
    await callback(page);
  } finally {
    await browser.close();
  }
}
