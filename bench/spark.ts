import { ensureVirtualEnv } from "./python.ts";

/** Returns a Python interpreter with PySpark, which bundles Spark, and pytest. */
export function ensureSparkEnv(): string {
  return ensureVirtualEnv("spark", ["pyspark==4.3.0", "pytest==9.2.0"]);
}

if (process.argv[1] === import.meta.filename) ensureSparkEnv();
