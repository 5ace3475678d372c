"""The command line: collect what the chosen parts need, make what is missing, and print."""

import argparse
import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import mcdonald2005, zhang2016
from .folder import Failure, Folder, Job
from .lab import Inputs, Lab
from .treebank import hold_out, tags

# A part asks the lab for results, and gives Markdown. It marks the results that are not there yet.
PARTS: dict[str, Callable[[Lab], str]] = {
    "table-1": zhang2016.table_1,
    "table-2": zhang2016.table_2,
    "pruning": zhang2016.pruning,
    "int8": zhang2016.int8,
    "figure-4": zhang2016.figure_4,
    "max-margin": zhang2016.max_margin,
    "seeds": zhang2016.seeds,
    "crossing": mcdonald2005.crossing,
    "crossing-int8": mcdonald2005.int8,
}

CHECKOUT = Path(__file__).resolve().parents[2]


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text).resolve()


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="paper-tables",
        description="Trains the papers' models on a treebank, and prints the tables beside the "
        "papers' own. Stop it at any time: the same command takes up where it left off.",
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    for split in ("train", "test"):
        add(f"--{split}", type=existing_file, required=True, metavar="FILE")
    add("--dev", type=existing_file, metavar="FILE", help="default: every tenth of --train")
    add("--folder", type=Path, required=True, help="where models, parses and logs are kept")
    add("--vectors", type=existing_file, metavar="FILE", help="pre-trained word vectors")
    add("--tagger", metavar="MODEL", help="also score Table 2 with this model's tags")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="for the 2016 models")
    add("--epochs", type=positive, metavar="N", help="in place of the papers' own")
    add("--jobs", type=positive, default=1, metavar="N", help="trainings at once (default: 1)")
    add("--only", action="append", metavar="MODEL", help="measure this model, and no other")
    add("--print", action="store_true", help="run nothing, and print what has been measured")
    add("--trainer", type=existing_file, metavar="FILE", help="default: build this checkout's")
    options = parser.parse_intermixed_args()
    for part in options.parts:
        if part not in PARTS:
            parser.error(f"there is no part {part}: choose from {', '.join(PARTS)}")
    return options


def built_trainer() -> Path:
    build = ["cargo", "build", "--release", "--bin", "trainer"]
    if subprocess.run(build, cwd=CHECKOUT, check=False).returncode != 0:
        raise Failure("cannot build the trainer: name one with --trainer")
    return CHECKOUT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "trainer"


def check_tagger(trainer: Path, tagger: str, inputs: Inputs) -> None:
    """Finds a tagger that does not suit the treebank now, and not after hours of training."""
    inspect = subprocess.run(
        [trainer, "inspect", tagger, "--json"], capture_output=True, text=True, check=False
    )
    if inspect.returncode != 0:
        raise Failure(f"--tagger: {inspect.stderr.strip()}")
    model = json.loads(inspect.stdout)
    if model["reads_tags"]:
        raise Failure(f"--tagger: {tagger} reads tags and predicts none: name a compact model")
    read = tags(inputs.test, xpos="tags=xpos" in inputs.settings)
    unknown = [tag for tag in read if tag not in model["tags"]]
    if 10 * len(unknown) > len(read):
        raise Failure(
            f"--tagger: {tagger} has other tags than the parsers read, such as {unknown[0]}: "
            "train a compact model on this treebank, with the same `tags`"
        )


def make_all(folder: Folder, jobs: list[Job], workers: int) -> list[str]:
    """Makes what can be made, and returns the reason for each failure."""
    with ThreadPoolExecutor(workers) as pool:
        try:
            futures = [pool.submit(folder.make, job) for job in jobs]
            errors = [future.exception() for future in futures]
        except KeyboardInterrupt:
            folder.stop()
            raise
    return list(dict.fromkeys(str(error) for error in errors if error))


def run(options: argparse.Namespace) -> None:
    tagger = options.tagger
    train, dev = options.train, options.dev
    if dev is None:
        train, dev = hold_out(train, options.folder.resolve())
    inputs = Inputs(
        train=train,
        dev=dev,
        test=options.test,
        vectors=options.vectors,
        tagger=str(Path(tagger).resolve()) if tagger and Path(tagger).is_file() else tagger,
        settings=tuple(options.set),
        epochs=options.epochs,
    )
    trainer = options.trainer or (Path("trainer") if options.print else built_trainer())
    if inputs.tagger and not options.print:
        check_tagger(trainer, inputs.tagger, inputs)
    folder = Folder(options.folder, trainer, inputs.fingerprint())
    lab = Lab(inputs, folder)
    parts = [PARTS[name] for name in options.parts or PARTS]
    for part in parts:
        part(lab)
    failures = [] if options.print else make_all(folder, lab.wanted(options.only), options.jobs)
    print("\n\n".join(part(lab) for part in parts))
    if failures:
        raise Failure("\n".join(failures))


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(arguments())
    except (Failure, OSError) as error:
        sys.exit(f"paper-tables: {error}")
    except KeyboardInterrupt:
        print("paper-tables: stopped; run the same command to go on", file=sys.stderr)
        sys.exit(130)
