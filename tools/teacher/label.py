"""Labelling tokenized text, in parts that survive an interruption."""

import hashlib
import os
import shutil
import sys
import time
from pathlib import Path

from . import treebank
from .held_out import held_out_letters, letters
from .int8 import narrow
from .network import Network, load
from .parse import parse
from .styles import written
from .treebank import InputError

# Enough sentences for sorting by length to leave almost no padding.
PART_SENTENCES = 4000


def label_part(network: Network, text: Path, lines: dict[int, list[str]], dress: bool) -> str:
    """CoNLL-U for some of the text's lines, which are keyed by their numbers."""
    shown = {}
    for number, forms in lines.items():
        words = written(forms) if dress else forms
        if network.fits(words):
            shown[number] = words
        else:
            print(f"{text}:{number}: left out, as too long for the encoder", file=sys.stderr)
    trees = parse(network, list(shown.values()), [len(lines[number]) for number in shown])
    source = f"model-labelled by a parser fine-tuned from {network.shape.encoder}"
    blocks = []
    for number, tree in zip(shown, trees, strict=True):
        tree.forms = lines[number]
        name = "_".join(text.stem.split())
        blocks.append(treebank.block(tree, {"sent_id": f"{name}-{number}", "labels": source}))
    return "".join(blocks)


def label(model: Path, text: Path, output: Path, excluded: list[Path], dress: bool) -> None:
    """Writes a tree for each line of `text` that is in none of the `excluded` treebanks."""
    held_out = held_out_letters(excluded)
    numbered = enumerate(map(str.split, treebank.read_lines(text)), start=1)
    lines = [(number, forms) for number, forms in numbered if forms]
    if not lines:
        raise InputError(f"{text}: no text; give one sentence a line")
    if output.exists() and any(map(output.samefile, [model, text, *excluded])):
        raise InputError(f"{output}: is also an input; choose another output")
    kept = [(number, forms) for number, forms in lines if letters(forms) not in held_out]
    print(f"{len(kept)} sentences to label, after dropping {len(lines) - len(kept)} held out")

    network = load(model)
    narrow(network, [forms for _, forms in lines])
    # Parts carry the name of all that decides them, so those of another run are never reused.
    recipe = repr([text.stem, dress, *map(treebank.digest, [model, text, *excluded])])
    run = hashlib.sha256(recipe.encode()).hexdigest()[:16]
    folder = output.with_name(output.name + ".parts")
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / "partial"
    parts = []
    for start in range(0, len(kept), PART_SENTENCES):
        part = folder / f"{run}-{start}.conllu"
        parts.append(part)
        if not part.exists():
            chosen = dict(kept[start : start + PART_SENTENCES])
            partial.write_bytes(label_part(network, text, chosen, dress).encode())
            os.replace(partial, part)
            print(f"{start + len(chosen)} of {len(kept)}, {time.process_time():.0f} CPU s")
    with partial.open("wb") as whole:
        whole.writelines(part.read_bytes() for part in parts)
    os.replace(partial, output)
    shutil.rmtree(folder)
