"""Models and their measurements, as jobs. Asking for a result also orders it, if it is missing."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .folder import Failure, Folder, Job

# What `trainer eval --json` prints for one system.
Report = dict[str, Any]
Split = Literal["dev", "test"]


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


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hold_out(treebank: Path, folder: Path) -> tuple[Path, Path]:
    """Splits a treebank as `trainer train` does without `--dev`: every tenth sentence is dev."""
    blocks = re.split(rb"\n\s*\n", treebank.read_bytes())
    sentences = [block.strip(b"\r\n") + b"\n\n" for block in blocks if b"\t" in block]
    if len(sentences) < 10:
        raise Failure(f"{treebank} has too few sentences to hold out a tenth: give --dev")
    dev = sentences[9::10]
    del sentences[9::10]
    folder.mkdir(parents=True, exist_ok=True)
    # Another treebank gives other files, so a folder's own are never replaced.
    label = digest(treebank)[:8]
    paths = folder / f"{label}-train{treebank.suffix}", folder / f"{label}-dev{treebank.suffix}"
    for path, part in zip(paths, (sentences, dev), strict=True):
        if not path.exists():
            partial = path.with_suffix(".partial")
            partial.write_bytes(b"".join(part))
            partial.replace(path)
    return paths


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
        settings = [*model.settings, *inputs.settings]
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
            needs.append(Job(f"{label}-tags.{split}.conllu", parse_arguments(source, tagger)))
            name, source = f"{name}.{label}-tags", needs[-1].file
        return Job(f"{name}.{split}.conllu", parse_arguments(source, parser.file), tuple(needs))


def parse_arguments(source: str, model: str) -> tuple[str, ...]:
    """Tells a treebank's format by its columns, since the Penn treebanks' files have any name."""
    layout = "conllu"
    if Path(source).is_absolute():
        with Path(source).open(encoding="utf-8", errors="replace") as file:
            columns = next((line.count("\t") + 1 for line in file if "\t" in line), 0)
        layout = "malt" if columns == 4 else layout
    return ("parse", source, "--model", model, "--input", layout, "--threads", "1")
