"""Tags notes in Parquet with axiomine, and writes OMOP's NOTE_NLP table as Parquet. See docs/scale.md."""

import argparse
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from pyspark import AccumulatorParam, SparkFiles
from pyspark.sql import SparkSession

# The npm package contains the Python sources, so nothing has to be installed with pip.
sys.path += [str(Path(__file__).resolve().parent / "../../python/src"), "runtime/node_modules/axiomine/python/src"]

import axiomine.spark  # noqa: E402

MAX_PRINTED_FAILURES = 100


class FirstFailures(AccumulatorParam):
    def zero(self, _):
        return []

    def addInPlace(self, failures, new_failures):
        return (failures + new_failures)[:MAX_PRINTED_FAILURES]


class SparkFilesDirectory:
    """The directory of --files and --archives, which is known only on the executor."""

    def __fspath__(self):
        return SparkFiles.getRootDirectory()


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `axiomine tag`.", allow_abbrev=False)
    parser.add_argument("notes", help="Parquet file or directory to read")
    parser.add_argument("out", help="directory to write, which must not exist")
    parser.add_argument("--id-column", default="note_id")
    parser.add_argument("--text-column", default="note_text")
    parser.add_argument("--date-column")
    parser.add_argument("--partitions", type=int, dest="partition_count", help="default: as Spark splits the input")
    parser.add_argument("--omop-date", help="default: today")
    parser.add_argument(
        "--axiomine",
        type=shlex.split,
        dest="command",
        default="runtime/node runtime/node_modules/axiomine/dist/cli.js",
        help="the command on an executor (default: %(default)s)",
    )
    for flag in {argument.split("=")[0] for argument in parser.parse_known_args()[1] if argument.startswith("--")}:
        parser.add_argument(flag, action="append")
    return vars(parser.parse_args())


def ship_python_package(context, directory):
    """Sends the package's modules, without a bundled npm package, to the executors."""
    shutil.copytree(axiomine.__path__[0], f"{directory}/modules/axiomine", ignore=shutil.ignore_patterns("_npm"))
    context.addPyFile(shutil.make_archive(f"{directory}/axiomine", "zip", f"{directory}/modules"))


def main():
    options = parse_arguments()
    notes_path, out = options.pop("notes"), options.pop("out")
    with tempfile.TemporaryDirectory() as directory, SparkSession.builder.appName("axiomine").getOrCreate() as spark:
        ship_python_package(spark.sparkContext, directory)
        failure_count = spark.sparkContext.accumulator(0)
        failures = spark.sparkContext.accumulator([], FirstFailures())

        def record_failure(error):
            failure_count.add(1)
            failures.add([f"{error.document_id}: {error}"])

        notes = spark.read.parquet(notes_path)
        note_nlp = axiomine.spark.create_note_nlp(notes, on_error=record_failure, cwd=SparkFilesDirectory(), **options)
        note_nlp.write.parquet(out)
    for failure in failures.value:
        print(failure, file=sys.stderr)
    if failure_count.value:
        sys.exit(f"Failed notes: {failure_count.value}. The rows of all the others are in {out}.")


if __name__ == "__main__":
    main()
