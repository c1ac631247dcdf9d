import { existsSync, renameSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { getCachePath } from "./data.ts";
import { type CommandLine, runCommand } from "./measure.ts";

/**
 * Returns the class path of a `project` under bench/java, whose jars are downloaded from Maven Central on first use.
 */
function getClassPath(project: "robot" | "elk" | "fhir"): string {
  const directory = getCachePath(`${project}-jars`);
  if (!existsSync(directory)) {
    const pom = join(import.meta.dirname, "java", project, "pom.xml");
    const tempDirectory = `${directory}.${process.pid}`;
    runCommand([
      "mvn",
      "--quiet",
      "--batch-mode",
      "--file",
      pom,
      "dependency:copy-dependencies",
      `-DoutputDirectory=${tempDirectory}`,
    ]);
    if (!existsSync(directory)) renameSync(tempDirectory, directory);
  }
  return join(directory, "*");
}

/** Returns the command line that runs ROBOT with `args`. Requires Java and Maven. */
export function createRobotCommand(...args: string[]): CommandLine {
  return ["java", "-cp", getClassPath("robot"), "org.obolibrary.robot.CommandLineInterface", ...args];
}

/**
 * Returns the command line that runs ELK through the OWL API. It prints one line per class; see
 * bench/java/elk/Classify.java.
 */
export function createElkCommand(ontology: string, ...javaOptions: string[]): CommandLine {
  const classes = getCachePath("elk-classes");
  const source = join(import.meta.dirname, "java", "elk", "Classify.java");
  const compiledAt = statSync(join(classes, "Classify.class"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (compiledAt < statSync(source).mtimeMs) runCommand(["javac", "-cp", getClassPath("elk"), "-d", classes, source]);
  return ["java", ...javaOptions, "-cp", getClassPath("elk") + delimiter + classes, "Classify", ontology];
}

/** Returns the command line that validates an NDJSON file with HAPI FHIR; see bench/java/fhir/Validate.java. */
export function createFhirValidatorCommand(file: string): CommandLine {
  const source = join(import.meta.dirname, "java", "fhir", "Validate.java");
  // The run is short, so the optimizing compiler costs more than it saves.
  return ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", getClassPath("fhir"), source, file];
}

if (process.argv[1] === import.meta.filename)
  console.log(
    runCommand(createRobotCommand("--version")).trim(),
    "with ELK and HAPI FHIR in",
    getClassPath("elk"),
    getClassPath("fhir"),
  );
