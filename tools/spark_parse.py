"""Parses JSON Lines on a cluster: spark-submit --files trainer spark_parse.py INPUT OUTPUT [OPTION...]

The options go to `trainer parse`. OUTPUT's parts, in order, are what one process would print.
"""

# mypy: disable-error-code="import-not-found"

import shlex
import sys

from pyspark import SparkContext, SparkFiles


def main(source: str, destination: str, *options: str) -> None:
    with SparkContext(appName="sprig") as spark:
        # On a cluster, --files puts the program in each task's folder.
        trainer = SparkFiles.get("trainer") if spark.master.startswith("local") else "./trainer"
        # Spark runs a task on each core.
        command = [trainer, "parse", "--input=jsonl", "--format=json", "--threads=1", *options]
        # Without the check, a bad record would cut its part short in silence.
        spark.textFile(source).pipe(shlex.join(command), checkCode=True).saveAsTextFile(destination)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
