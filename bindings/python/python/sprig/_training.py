"""Training."""

import json
import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from . import _native
from ._jobs import Epoch, results
from ._model import Model
from ._scores import Scores
from ._types import Input, Path, Paths, path_list


class Trained(NamedTuple):
    """A float model, with its scores on dev from raw text and from the gold words."""

    model: Model
    from_text: Scores | None
    from_tokens: Scores | None


def train(
    train: Paths = (),
    dev: Path | None = None,
    *,
    treebank: Path | None = None,
    silver: Paths = (),
    text: Paths = (),
    input: Input = None,
    text_field: str | None = None,
    teacher: Path | None = None,
    init: Path | None = None,
    output: Path | None = None,
    preset: str | None = None,
    config: Path | None = None,
    settings: Mapping[str, object] | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    flash: int | str | None = None,
    ram: int | str | None = None,
    max_words: int | None = None,
    threads: int | None = None,
    resume: bool = False,
    plot: Path | None = None,
    progress: Callable[[Epoch], object] | None = None,
    steps: Callable[[str, int, int | None], object] | None = None,
) -> Trained:
    """Trains a model with its tokenizer. Each keyword is the flag of `trainer train`.

    Give CoNLL-U files as `train` and `dev`, or a folder as `treebank`. `settings` is `--set`.
    Without `output`, nothing is written. The trainer's notes go to the logger "sprig".

    `progress` gets each `Epoch`, so `print` will do. `steps` gets a task's name, how much of it is
    done and its total, up to 20 times a second. An exception from either, or Ctrl-C, stops the
    training: `output` stays as it was, and `resume=True` goes on from the last whole epoch.
    """
    named = {"epochs": epochs, "seed": seed, "flash": flash, "ram": ram, "max_words": max_words}
    given = {**(settings or {}), **{key: it for key, it in named.items() if it is not None}}
    job = _native.train(
        {
            "treebank": treebank,
            "train": path_list(train),
            "silver": path_list(silver),
            "text": path_list(text),
            "input": input,
            "text_field": text_field,
            "teacher": teacher,
            "init": init,
            "dev": dev,
            "output": output,
            "preset": preset,
            "config": config,
            "set": [f"{key}={_setting(value)}" for key, value in given.items()],
            "threads": threads,
            "resume": resume,
            "plot": plot,
        }
    )
    try:
        ((model, from_text, from_tokens),) = results(job, progress, steps)
    finally:
        # Nothing may be written after this call has ended.
        job.cancel()
        job.join()
    scores = [figures and Scores(*figures) for figures in (from_text, from_tokens)]
    return Trained(Model(model), *scores)


def _setting(value: object) -> str:
    """As `--set` takes it. TOML spells truths and lists as JSON does."""
    if isinstance(value, bool | list | tuple):
        return json.dumps(value, default=os.fspath, ensure_ascii=False)
    return str(value)
