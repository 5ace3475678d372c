"""Voice commands."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypedDict

from . import _native
from ._jobs import result, warn
from ._model import Model, load
from ._types import ExportOptions, Path, Paths, path_list

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Lists by name, or a YAML or JSON file as `--lists` takes it.
Lists: TypeAlias = Mapping[str, Any] | Path | None


class Recipe(TypedDict, total=False):
    """The flags of `trainer commands build`, and a string to take as one more file."""

    yaml: str | None
    model: Model | Path | Literal[False] | None
    learn: bool
    flash: int | str | None
    act: float | None
    ask: float | None


class Command(NamedTuple):
    """An intent with its slots. A slot's span slices the utterance.

    Only a learned reading has a `confidence`.
    """

    intent: str
    slots: dict[str, Any]
    spans: dict[str, tuple[int, int]]
    confidence: float | None


class Outcome(NamedTuple):
    """What an utterance asks for. Carry out `commands` only if `verdict` is "act".

    `json` holds all that `trainer commands run` prints, such as responses and metadata.
    """

    text: str
    verdict: Literal["act", "ask", "refuse"]
    reason: str
    commands: list[Command]
    json: dict[str, Any]


class Commands:
    """A file of commands, from `build` or `load`. Any thread may use it, and it pickles."""

    def __init__(self, native: _native.Commands) -> None:
        self._native = native

    @classmethod
    def build(cls, files: Paths = (), **recipe: Unpack[Recipe]) -> Commands:
        """Compiles hassil's templates and learns Rasa's examples, as `trainer commands build` does.

        yaml: a string to take beside the files, or alone.
        model: the parser. Unset, the language's built-in one; False or "none" is none.
        learn: learn from the templates' own sentences too, to understand paraphrases.
        flash: the most bytes for the file, such as "300K".
        act, ask: the least confidence to act on a learned reading, and to ask about one.
        """
        native, warnings = result(_native.Commands.build(_flags(files, **recipe)))
        for warning in warnings:
            warn(warning)
        return cls(native)

    @staticmethod
    def cross_validate(
        files: Paths = (),
        *,
        folds: int = 5,
        lists: Lists = None,
        context: Mapping[str, Any] | None = None,
        **recipe: Unpack[Recipe],
    ) -> dict[str, Any]:
        """Scores each example as `test` does, by commands that were built without it."""
        job = _native.Commands.cross_validate(
            _flags(files, **recipe), folds, *_home(lists, context)
        )
        scores: dict[str, Any] = json.loads(result(job))
        return scores

    @classmethod
    def load(cls, path: Path) -> Commands:
        """Opens a file that `save` or `trainer commands build` wrote."""
        return cls(_native.Commands.load(path))

    @classmethod
    def from_bytes(cls, data: bytes) -> Commands:
        """Opens such a file's bytes."""
        return cls(_native.Commands.from_bytes(data))

    def __call__(
        self, text: str, *, lists: Lists = None, context: Mapping[str, Any] | None = None
    ) -> Outcome:
        """Understands an utterance, with a home's `lists` and `context`."""
        found = json.loads(self._at_home(lists, context).understand(text))
        commands = [_command(command, text.encode()) for command in found["commands"]]
        return Outcome(text, found["verdict"], found["reason"], commands, found)

    def test(
        self, path: Path, *, lists: Lists = None, context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """Scores JSON Lines with `text` and `expect`, as `trainer commands test --json` does."""
        scores: dict[str, Any] = json.loads(result(self._at_home(lists, context).test(path)))
        return scores

    def _at_home(self, lists: Lists, context: Mapping[str, Any] | None) -> _native.Commands:
        if lists is None and context is None:
            return self._native
        native = self._native.at_home(*_home(lists, context))
        if native.warning:
            warn(native.warning)
        return native

    @property
    def intents(self) -> list[str]:
        """The intents' names."""
        return self._native.intents

    def export(self, **options: Unpack[ExportOptions]) -> Commands:
        """The file with its parser as `Model.export` makes it. `ram` is the interpreter's."""
        return Commands(self._native.export(_native.Export(**options)))

    def save(self, path: Path, format: Literal["model", "c", "rust", "header"] = "model") -> None:
        """Writes the file, an array in C, or its intents as a Rust module or a C header."""
        self._native.save(path, format)

    def to_bytes(self) -> bytes:
        """The file."""
        return self._native.to_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return Commands.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Commands with {len(self.intents)} intents>"


def _home(lists: Lists, context: Mapping[str, Any] | None) -> tuple[Path | None, str, str]:
    file, given = (None, dict(lists)) if isinstance(lists, Mapping) else (lists, {})
    return file, json.dumps(given), json.dumps(dict(context or {}))


def _flags(
    files: Paths,
    *,
    yaml: str | None = None,
    model: Model | Path | Literal[False] | None = None,
    learn: bool = False,
    flash: int | str | None = None,
    act: float | None = None,
    ask: float | None = None,
) -> dict[str, object]:
    parser = None if model is False or model == "none" else model
    if parser is not None and not isinstance(parser, Model):
        parser = load(parser)
    return {
        "files": path_list(files),
        "texts": [] if yaml is None else [("the YAML", yaml)],
        "model": parser and parser._native,
        "has_parser": model is None or parser is not None,
        "learn": learn,
        "flash": flash,
        "act": act,
        "ask": ask,
    }


def _command(found: dict[str, Any], utterance: bytes) -> Command:
    """JSON's spans count bytes."""
    spans = {
        name: (len(utterance[:start].decode()), len(utterance[:end].decode()))
        for name, (start, end) in found["spans"].items()
    }
    return Command(found["intent"], found["slots"], spans, found.get("confidence"))
