"""Fine-tunes a pretrained encoder on a treebank, and labels plain text with it."""

# mypy: disable-error-code="import-not-found"

import argparse
import sys
from dataclasses import fields
from pathlib import Path

import torch
import transformers

from . import treebank
from .int8 import narrow
from .label import label
from .network import load
from .score import score
from .settings import Settings
from .styles import spoken
from .train import train
from .treebank import InputError
from .triage import triage


def command_line() -> argparse.ArgumentParser:
    """The commands and their options."""
    parser = argparse.ArgumentParser(prog="python -m tools.teacher", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    training = commands.add_parser("train", help="fine-tune an encoder on a treebank")
    training.add_argument("treebank", type=Path, help="gold trees, in CoNLL-U")
    training.add_argument("--dev", type=Path, required=True, help="trees that choose the epoch")
    training.add_argument("--output", type=Path, required=True, help="the teacher's file")
    for setting in fields(Settings):
        training.add_argument(
            f"--{setting.name}",
            type=type(setting.default),
            default=setting.default,
            help=f"{setting.metadata['help']} (default: %(default)s)",
        )

    labelling = commands.add_parser("label", help="write model-labelled trees for plain text")
    labelling.add_argument("model", type=Path, help="a file from `train`")
    labelling.add_argument("text", type=Path, help="a sentence a line, with spaces between tokens")
    labelling.add_argument("--output", type=Path, required=True, help="the trees, in CoNLL-U")
    labelling.add_argument(
        "--as-written",
        action="store_true",
        help="show each line with a capital and a full stop, but write its own tokens",
    )

    sorting = commands.add_parser("triage", help="set apart the text that a Sprig model doubts")
    sorting.add_argument("trees", type=Path, help="the output of `trainer parse --confidence`")
    sorting.add_argument("--words", type=int, required=True, help="how many to set apart")
    sorting.add_argument("--doubtful", type=Path, required=True, help="their text, for `label`")
    sorting.add_argument("--sure", type=Path, required=True, help="the other trees")

    for command in (labelling, sorting):
        command.add_argument(
            "--exclude",
            type=Path,
            nargs="+",
            action="extend",
            default=[],
            metavar="FILE",
            help="drop sentences of these treebanks or .jsonl files, in any case and punctuation",
        )

    scoring = commands.add_parser("score", help="measure a teacher on written and spoken text")
    scoring.add_argument("model", type=Path, help="a file from `train`")
    scoring.add_argument("treebank", type=Path, help="gold trees, in CoNLL-U")
    scoring.add_argument("--int8", action="store_true", help="in the numbers that `label` uses")

    for command in (training, labelling, scoring):
        command.add_argument("--threads", type=int, default=1, help="CPU threads (default: 1)")
    return parser


def run(options: argparse.Namespace) -> None:
    """Carries out one command."""
    if options.command == "triage":
        triage(options.trees, options.words, options.doubtful, options.sure, options.exclude)
        return
    if options.threads < 1:
        raise InputError("--threads must be above 0")
    torch.set_num_threads(options.threads)
    # Its report of the pretrained layers that a parser does not use reads like a fault.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if options.command == "train":
        values = {setting.name: getattr(options, setting.name) for setting in fields(Settings)}
        train(options.treebank, options.dev, options.output, Settings(**values))
    elif options.command == "label":
        label(options.model, options.text, options.output, options.exclude, options.as_written)
    else:
        gold = treebank.read(options.treebank)
        network = load(options.model)
        network.check_lengths(options.treebank, gold)
        if options.int8:
            narrow(network, [sentence.forms for sentence in gold])
        print(f"written  {score(network, gold)}")
        print(f"spoken   {score(network, [spoken(sentence) for sentence in gold])}")


if __name__ == "__main__":
    try:
        run(command_line().parse_args())
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
