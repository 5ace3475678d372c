"""Models and their measurements, as jobs. Asking for a result also orders it, if it is missing."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .folder import Failure, Folder, Job
from .treebank import digest, is_malt, untagged

# What `trainer eval --json` prints for one system.
Report = dict[str, Any]
Split = Literal["dev", "test"]

# The settings that reach every model. The others are the window scorer's.
SHARED_SETTINGS = ("tags=", "longest_sentence=", "tokenizer.")


@dataclass(frozen=True)
class Inputs:
    train: Path
    dev: Path
    test: Path
    vectors: Path | None
    tagger: str | None
    settings: tuple[str, ...]
    epochs: int | None

    def fingerprint(self) -> dict[str, object]:
        """What every result in a folder depends on, by the name of its option."""
        files = {"train": self.train, "dev": self.dev, "test": self.test, "vectors": self.vectors}
        digests = {name: path and digest(path) for name, path in files.items()}
        return {**digests, "set": list(self.settings), "epochs": self.epochs}


@dataclass(frozen=True)
class Model:
    """One training. Its files start with its name."""

    name: str
    preset: str
    settings: tuple[str, ...] = ()
    seed: int = 1
    # Whether its word vectors start from `--vectors`, if those are given.
    pretrained: bool = False
    # The window models whose networks it takes.
    reuses: tuple["Model", ...] = ()


class Lab:
    def __init__(self, inputs: Inputs, folder: Folder) -> None:
        self.inputs = inputs
        self.folder = folder
        self._wanted: dict[Job, set[str]] = {}

    def wanted(self, only: list[str] | None) -> list[Job]:
        """The jobs asked for so far: all of them, or those about the models named."""
        if only is None:
            return list(self._wanted)
        known = set().union(*self._wanted.values())
        for name in only:
            if name not in known:
                raise Failure(
                    f"these parts have no model {name}: they have {', '.join(sorted(known))}"
                )
        return [job for name in only for job, names in self._wanted.items() if names == {name}]

    def report(
        self, model: Model, split: Split = "dev", *, int8: bool = False, tagged: bool = False
    ) -> Report | None:
        """The model's scores: in float or int8, and with the gold tags or the tagger's."""
        parse = self._parse(model, split, int8, tagged)
        arguments = ("eval", self._gold(split), parse.file, "--json")
        text = self._ask(Job(f"{Path(parse.file).stem}.json", arguments, (parse,)), model)
        return json.loads(text) if text else None

    def parsed(self, model: Model, *, int8: bool = False) -> str | None:
        """The model's trees for dev, in CoNLL-U."""
        return self._ask(self._parse(model, "dev", int8, False), model)

    def plot(self, file: str, *models: Model) -> Path | None:
        """A figure of the models' scores on dev by arc length."""
        parses = tuple(self._parse(model, "dev", False, False) for model in models)
        arguments = ("eval", self._gold("dev"), *(parse.file for parse in parses), "--plot", file)
        made = self._ask(Job(file, arguments, parses, captures=False), *models)
        return self.folder.path / file if made else None

    def progress(self, model: Model) -> str:
        """What the model's training has printed so far."""
        self.report(model)
        log = self.folder.log(self._train(model))
        return log.read_text(encoding="utf-8") if log.exists() else ""

    def _ask(self, job: Job, *models: Model) -> str | None:
        self._wanted[job] = {model.name for model in models}
        return self.folder.read(job)

    def _gold(self, split: Split) -> str:
        return str(self.inputs.dev if split == "dev" else self.inputs.test)

    def _train(self, model: Model) -> Job:
        inputs, file = self.inputs, f"{model.name}.sprig"
        reused = tuple(map(self._train, model.reuses))
        window = model.preset.startswith("paper-")
        given = [item for item in inputs.settings if window or item.startswith(SHARED_SETTINGS)]
        settings = [*model.settings, *given]
        # A JSON string or list is also one in TOML.
        if model.pretrained and inputs.vectors:
            settings.append(f"vectors={json.dumps(str(inputs.vectors), ensure_ascii=False)}")
        if reused:
            settings.append(f"reuse={json.dumps([job.file for job in reused])}")
        arguments = ["train", "--train", str(inputs.train), "--dev", str(inputs.dev)]
        arguments += ["--preset", model.preset, "--seed", str(model.seed), "--threads", "1"]
        arguments += ["--epochs", str(inputs.epochs)] if inputs.epochs else []
        arguments += [f"--set={setting}" for setting in settings]
        return Job(file, (*arguments, "--resume", "--output", file), reused, captures=False)

    def _parse(self, model: Model, split: Split, int8: bool, tagged: bool) -> Job:
        name, parser = model.name, self._train(model)
        if int8:
            name += ".int8"
            export = ("export", parser.file, "--quantize", "--output", f"{name}.sprig")
            parser = Job(f"{name}.sprig", export, (parser,), captures=False)
        source, needs = self._gold(split), [parser]
        if tagged and self.inputs.tagger:
            tagger = self.inputs.tagger
            # Another tagger gives other files.
            label = digest(Path(tagger))[:8] if Path(tagger).is_file() else Path(tagger).name
            bare = str(untagged(Path(source), self.folder.path))
            needs.append(Job(f"{label}-tags.{split}.conllu", parse_arguments(bare, tagger)))
            name, source = f"{name}.{label}-tags", needs[-1].file
        return Job(f"{name}.{split}.conllu", parse_arguments(source, parser.file), tuple(needs))


def parse_arguments(source: str, model: str) -> tuple[str, ...]:
    """`source` is one of the user's files, or a relative path to the trainer's own CoNLL-U."""
    layout = "malt" if Path(source).is_absolute() and is_malt(Path(source)) else "conllu"
    bare = "--without=lemmas,xpos,features"
    return ("parse", source, "--model", model, "--input", layout, "--threads", "1", bare)
