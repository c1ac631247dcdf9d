/** Runs the jobs that the command line names, or all of them. */
export async function runSelectedJobs(jobs: Readonly<Record<string, () => Promise<void>>>): Promise<void> {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(jobs);
  const unknown = names.find((name) => !Object.hasOwn(jobs, name));
  if (unknown !== undefined)
    throw new Error(`Unknown job "${unknown}". Expected one of: ${Object.keys(jobs).join(", ")}.`);
  for (const name of names) await jobs[name]();
}
