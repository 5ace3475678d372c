"""Parses JSON Lines on a cluster: spark-submit spark_parse.py INPUT OUTPUT [OPTION...]

The workers need the package sprig-parser. The options are those of `trainer parse`, and OUTPUT's
parts, in order, are what `trainer parse --format json` would print.
"""

# mypy: disable-error-code="import-not-found"

import argparse
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from pyspark import SparkContext

import sprig

# The records that a task holds at a time.
BATCH = 1000


def parse(model: str, options: dict[str, Any], partition: Iterable[str]) -> Iterator[str]:
    nlp, records = sprig.load(model), iter(partition)
    # Skipped records in different batches may have the same message.
    warnings.simplefilter("always", sprig.SprigWarning)
    while batch := list(islice(records, BATCH)):
        # Spark runs a task on each core.
        printed = nlp.convert("\n".join(batch), "json", input="jsonl", threads=1, **options)
        yield from printed.split("\n")[:-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", metavar="INPUT")
    parser.add_argument("destination", metavar="OUTPUT")
    parser.add_argument("--model", default="en", help="a built-in model, or a file on the workers")
    parser.add_argument("--text-field")
    parser.add_argument("--without", type=lambda names: names.split(","), action="extend")
    for flag in ("--best", "--max-words"):
        parser.add_argument(flag, type=int)
    for flag in ("--skip-bad", "--confidence", "--cut"):
        parser.add_argument(flag, action="store_true")
    options = vars(parser.parse_args())
    source, destination, model = (options.pop(it) for it in ("source", "destination", "model"))
    with SparkContext(appName="sprig") as spark:
        parsed = spark.textFile(source).mapPartitions(partial(parse, model, options))
        parsed.saveAsTextFile(destination)


if __name__ == "__main__":
    main()
