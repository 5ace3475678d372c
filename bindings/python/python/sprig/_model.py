"""Models, and parsing with them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sized
from itertools import tee
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from . import _native
from ._errors import Error, SettingsError
from ._jobs import result, results
from ._native import Doc
from ._scores import Scores, tag_list
from ._types import ExportOptions, Options, Path, Text

if TYPE_CHECKING:
    from typing_extensions import Unpack

Context = TypeVar("Context")

# About the characters at which a batch of `pipe` is full. It takes a core some 0.3 seconds.
BATCH_CHARACTERS = 256 << 10


class Model:
    """A parser, as `sprig.load` gives it. Any thread may use it, and it pickles.

    Its methods that parse take the flags of `trainer parse` as keywords:

    input: how a string or a file is laid out: "text", "paragraphs" (one a line), "markdown",
        "lines" (a sentence each), "tokens" (the same, split at spaces), "conllu" or "malt"; for a
        file also "jsonl" or "csv".
    confidence: give words and sentences their `confidence`.
    best: give each sentence up to so many `alternatives`.
    without: leave out some of "lemmas", "xpos" and "features", and save their time.
    keep, overwrite: keep a treebank's heads and relations; replace its other columns.
    max_words, cut: refuse a longer sentence as a device would; cut it instead.
    text_field, skip_bad: the field of a record that holds its text; warn of a bad record.
    threads: one a core unless given. It never changes a tree.
    """

    def __init__(self, native: _native.Model, shipped_as: str | None = None) -> None:
        if not isinstance(native, _native.Model):
            raise TypeError("a model is opened by sprig.load(name), or Model.from_bytes(data)")
        self._native = native
        self._shipped_as = shipped_as

    def __call__(self, text: Text, **options: Unpack[Options]) -> Doc:
        """Parses a string, a list of one sentence's words, or a list of such lists."""
        doc: Doc = result(_native.Parsing(**options).texts(self._native, [text]))[0]
        return doc

    @overload
    def pipe(
        self,
        texts: Iterable[Text],
        *,
        as_tuples: Literal[False] = False,
        batch_size: int = 1000,
        **options: Unpack[Options],
    ) -> Iterator[Doc]: ...

    @overload
    def pipe(
        self,
        texts: Iterable[tuple[Text, Context]],
        *,
        as_tuples: Literal[True],
        batch_size: int = 1000,
        **options: Unpack[Options],
    ) -> Iterator[tuple[Doc, Context]]: ...

    def pipe(
        self,
        texts: Iterable[Any],
        *,
        as_tuples: bool = False,
        batch_size: int = 1000,
        **options: Unpack[Options],
    ) -> Iterator[Any]:
        """Yields a Doc for each text, in order, and parses on several threads without the GIL.

        It takes up to `batch_size` texts at a time, on the caller's thread. With several threads,
        it parses the next batch while the caller reads this one. With `as_tuples`, each text comes
        and goes with a value of the caller's. An exception comes after the Docs before its text.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts: for one, call the model itself")
        if batch_size < 1:
            raise SettingsError(f"batch_size is {batch_size}: give 1 or more")
        parsing = _native.Parsing(**options)
        overlaps = options.get("threads") != 1 and batch_size > 1
        if not as_tuples:
            return self._pipe(iter(texts), parsing, batch_size, overlaps)
        ahead, behind = tee(texts)
        docs = self._pipe((text for text, _ in ahead), parsing, batch_size, overlaps)
        return ((doc, context) for doc, (_, context) in zip(docs, behind, strict=True))

    def _pipe(
        self, texts: Iterator[Text], parsing: _native.Parsing, size: int, overlaps: bool
    ) -> Iterator[Doc]:
        count, docs = 0, list[Doc]()
        while True:
            batch, failure = _take(texts, size)
            job = parsing.texts(self._native, batch)
            try:
                yield from docs
                docs = []
                for docs in results(job):
                    count += len(docs)
            except (Error, TypeError) as error:
                error.args = (f"{error} (at index {count} of the texts)",)
                failure = error
            finally:
                job.cancel()
            if failure or not (batch and overlaps):
                yield from docs
                docs = []
            if failure:
                raise failure
            if not batch:
                return

    def parse_file(self, path: Path, **options: Unpack[Options]) -> Iterator[Doc]:
        """Streams a file of any size, of the kind that its extension or `input` tells.

        A Doc is a record of JSON Lines or CSV, or else a paragraph, a line or a treebank's
        sentence. A paragraph of text past 16 KiB comes as several.
        """
        yield from results(_native.Parsing(**options).file(self._native, path))

    def convert(
        self,
        text: str,
        format: Literal["conllu", "json", "tree", "svg"] = "conllu",
        **options: Unpack[Options],
    ) -> str:
        """What `trainer parse --format FORMAT` prints for a file that holds `text`."""
        printed: str = result(_native.Parsing(**options).print(self._native, text, format))
        return printed

    def evaluate(
        self,
        gold: Path,
        *,
        gold_tokens: bool = False,
        punctuation: str | Iterable[str] | None = None,
    ) -> Scores:
        """Scores the model on a treebank, from its raw text or from its own words."""
        job = _native.evaluate(gold, self._native, gold_tokens, tag_list(punctuation))
        return Scores(*result(job))

    def calibrate(self, treebank: Path) -> Model:
        """The same model, with its confidences fitted to a treebank that it was not trained on."""
        return Model(result(self._native.calibrate(treebank)))

    def export(self, **options: Unpack[ExportOptions]) -> Model:
        """The model as `trainer export` makes it, such as in int8 with `quantize=True`.

        It also takes `embedding_bits`, `without`, and a budget: `flash`, `ram` and `max_words`.
        """
        return Model(self._native.export(_native.Export(**options)))

    def save(self, path: Path, format: Literal["model", "c"] = "model") -> None:
        """Writes the model file, or an array in C. It never replaces a file of another kind."""
        self._native.save(path, format)

    def to_bytes(self) -> bytes:
        """The model file."""
        return self._native.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Model:
        """Opens a model file's bytes."""
        return cls(_native.Model.from_bytes(data))

    @property
    def name(self) -> str:
        """The name that its file states."""
        return self._native.name

    @property
    def language(self) -> str | None:
        """Its language, if its file states one."""
        return self._native.language

    @property
    def licence(self) -> str:
        """The licence that its file states."""
        return self._native.licence

    @property
    def is_float(self) -> bool:
        """Whether it is in float, as training leaves it, and not in int8."""
        return self._native.is_float

    @property
    def columns(self) -> list[str]:
        """Which of "lemmas", "xpos" and "features" it gives."""
        return self._native.columns

    @property
    def tags(self) -> list[str]:
        """Its parts of speech."""
        return self._native.tags

    @property
    def relations(self) -> list[str]:
        """Its relations."""
        return self._native.relations

    def __reduce__(self) -> tuple[Any, ...]:
        if self._shipped_as is None:
            return Model.from_bytes, (self.to_bytes(),)
        return _load_shipped, (self._shipped_as, _native.VERSION)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}>"


def _take(texts: Iterator[Text], size: int) -> tuple[list[Text], Exception | None]:
    """A batch, and what the iterator raised after it."""
    batch: list[Text] = []
    characters = 0
    try:
        for text in texts:
            batch.append(text)
            characters += len(text) if isinstance(text, Sized) else 0
            if len(batch) >= size or characters >= BATCH_CHARACTERS:
                break
    except Exception as error:  # noqa: BLE001 (it is raised in its turn)
        return batch, error
    return batch, None


def _load_shipped(name: str, _version: str) -> Model:
    """The version is in the pickle so that a cache keyed by that, as in `datasets`, expires."""
    return load(name)


def load(name: Path = "en") -> Model:
    """Opens a model file, or a built-in model: "en", "en-nano", "en-large", "en-float" or "pt"."""
    shipped = name if isinstance(name, str) and _native.Model.is_shipped(name) else None
    return Model(_native.Model.load(name), shipped)


def read_conllu(path: Path) -> Doc:
    """Reads a treebank's own trees, in CoNLL-U, CoNLL-X or Malt-TAB, as one Doc.

    `Doc.from_conllu` reads a string, and `Model.parse_file(path, keep=True)` streams a large file.
    """
    doc: Doc = result(_native.read_treebank(path))
    return doc
