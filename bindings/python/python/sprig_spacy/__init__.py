"""Sprig in spaCy: the component "sprig" and the tokenizer "sprig.Tokenizer.v1".

spaCy finds both through entry points, so `nlp.add_pipe("sprig")` needs no import. The labels are
those of Universal Dependencies, but the root's is "ROOT".

It stands beside `sprig`, so that every module of that imports without spaCy.
"""

# spaCy may be missing where types are checked, and its stubs misstate `noun_chunks` and arrays.
# mypy: disable-error-code="import-not-found, untyped-decorator, no-any-return"
# mypy: disable-error-code="assignment, attr-defined, arg-type"

# spaCy validates a factory by its annotations, so they must not be postponed.
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import tee
from pathlib import Path
from typing import Any, TypeVar

try:
    import numpy
    import spacy
    from spacy.language import Language
    from spacy.parts_of_speech import IDS as POS_IDS
    from spacy.tokens import Doc
    from spacy.vocab import Vocab
except ImportError as error:
    raise ImportError("this needs spaCy: pip install 'sprig-parser[spacy]'") from error

import sprig
from sprig import _native
from sprig._jobs import result

__all__ = ["Parser", "Tokenizer", "convert", "load", "noun_chunks"]

Stored = TypeVar("Stored", bound="_Stored")
# The columns of spaCy's array, in the order in which `_annotate` fills them.
COLUMNS: list[int | str] = ["HEAD", "DEP", "POS", "TAG", "LEMMA", "MORPH"]


def load(model: str = "en") -> Language:
    """A spaCy pipeline with Sprig's tokenizer and parser, and nothing else."""
    tokenizer = {"@tokenizers": "sprig.Tokenizer.v1", "model": str(model)}
    nlp = spacy.blank(_code(sprig.load(model).language), config={"nlp": {"tokenizer": tokenizer}})
    nlp.add_pipe("sprig", config={"model": str(model)})
    return nlp


def convert(parsed: sprig.Doc, vocab: Vocab | None = None) -> Doc:
    """What `Doc.to_spacy` gives."""
    doc, places = _tokens(parsed, _blank_vocab(parsed.language) if vocab is None else vocab)
    return _annotate(doc, parsed, places)


def noun_chunks(doc: Any) -> Iterator[tuple[int, int, int]]:
    """spaCy's `noun_chunks` for UD's labels. Its own English rules read other labels."""
    label = doc.vocab.strings.add("NP")
    for sentence in doc.sents:
        tokens = [token for token in sentence if not token.is_space]
        ids = {token.i: id for id, token in enumerate(tokens, 1)}
        heads = [0 if token.head.i == token.i else ids.get(token.head.i, 0) for token in tokens]
        words = [(head, it.pos_, it.dep_) for head, it in zip(heads, tokens, strict=True)]
        for start, end in _native.noun_phrases(words):
            yield tokens[start].i, tokens[end - 1].i + 1, label


class _Stored:
    """A part of a pipeline that saves its model, so that the pipeline loads on any machine."""

    def __init__(self, model: str) -> None:
        self._name = model
        self._model: sprig.Model | None = None

    @property
    def sprig_model(self) -> sprig.Model:
        """It is opened late, as a saved pipeline brings its own. spaCy would probe a `model`."""
        self._model = self._model or sprig.load(self._name)
        return self._model

    def split(self, text: str) -> sprig.Doc:
        """The text's sentences and words, without trees."""
        parsing = _native.Parsing(tokenize_only=True, threads=1)
        return result(parsing.texts(self.sprig_model._native, [text]))[0]

    def to_bytes(self, **_: object) -> bytes:
        return self.sprig_model.to_bytes()

    def from_bytes(self: Stored, data: bytes, **_: object) -> Stored:  # noqa: PYI019
        self._model = sprig.Model.from_bytes(data)
        return self

    def to_disk(self, path: str | Path, **_: object) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self: Stored, path: str | Path, **_: object) -> Stored:  # noqa: PYI019
        return self.from_bytes(Path(path).read_bytes())


class Tokenizer(_Stored):
    """Sprig's tokens and sentences. A contraction that does not spell its words is one token."""

    def __init__(self, vocab: Vocab, model: str = "en") -> None:
        super().__init__(model)
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        split = self.split(text)
        doc, places = _tokens(split, self.vocab)
        starts = {sentence[0] for sentence in places[1:]}
        for token in doc[1:]:
            token.is_sent_start = token.i in starts
        return doc

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)


class Parser(_Stored):
    """Tags, lemmas, features and trees for a Doc's own tokens.

    It obeys the sentence starts that are set, and finds the others.
    """

    def __init__(self, model: str = "en", threads: int | None = 1) -> None:
        super().__init__(model)
        self.threads = threads

    def __call__(self, doc: Doc) -> Doc:
        forms, places = self._sentences(doc)
        return _annotate(doc, self.sprig_model(forms, threads=self.threads), places)

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        ahead, behind = tee((doc, *self._sentences(doc)) for doc in docs)
        texts = (forms for _, forms, _ in ahead)
        trees = self.sprig_model.pipe(texts, batch_size=batch_size, threads=self.threads)
        for parsed, (doc, _, places) in zip(trees, behind, strict=True):
            yield _annotate(doc, parsed, places)

    def _sentences(self, doc: Doc) -> tuple[list[list[str]], list[list[int]]]:
        """Each sentence's forms, and the token that each form belongs to."""
        split = self.split(doc.text)
        starts = {sentence.start for sentence in split.sentences}
        expansions: dict[tuple[int, int], list[str]] = {}
        in_word = bytearray(len(split.text))
        for word in split.words:
            in_word[word.start : word.end] = b"\1" * (word.end - word.start)
            expansions.setdefault((word.start, word.end), []).append(word.form)
        forms: list[list[str]] = []
        places: list[list[int]] = []
        is_due = True
        for token in doc:
            is_start, end = token.is_sent_start, token.idx + len(token)
            is_due |= token.idx in starts if is_start is None else is_start
            # The hyphen of Portuguese "deu-lhe" lies between two words.
            if token.text.isspace() or not any(in_word[token.idx : end]):
                continue
            if is_due:
                forms.append([])
                places.append([])
                is_due = False
            own = expansions.get((token.idx, end), [token.text])
            forms[-1] += [" ".join(form.split()) for form in own]
            places[-1] += [token.i] * len(own)
        return forms, places


@Language.factory(
    "sprig",
    default_config={"model": "en", "threads": 1},
    assigns=[
        "token.head",
        "token.dep",
        "token.pos",
        "token.tag",
        "token.lemma",
        "token.morph",
        "token.is_sent_start",
        "doc.sents",
    ],
)
def make_component(nlp: Language, name: str, model: str, threads: int | None) -> Parser:
    """The factory of "sprig"."""
    # A Doc that comes from another process or from bytes takes its rules from the vocabulary.
    nlp.vocab.get_noun_chunks = noun_chunks
    return Parser(model, threads)


def make_tokenizer(model: str = "en") -> Callable[[Language], Tokenizer]:
    """The factory of "sprig.Tokenizer.v1"."""
    return lambda nlp: Tokenizer(nlp.vocab, model)


def _code(language: str | None) -> str:
    """spaCy's name for the language, or for any."""
    try:
        return spacy.util.get_lang_class((language or "xx").partition("-")[0]).lang or "xx"
    except ImportError:
        return "xx"


@cache
def _blank_vocab(language: str | None) -> Vocab:
    # Some languages' own tokenizers need other packages.
    plain = {"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}}
    vocab = spacy.blank(_code(language), config=plain).vocab
    vocab.get_noun_chunks = noun_chunks
    return vocab


def _tokens(parsed: sprig.Doc, vocab: Vocab) -> tuple[Doc, list[list[int]]]:
    """A Doc with the same text, and for each sentence the token that each word lies in."""
    text, end = parsed.text, 0
    tokens: list[str] = []
    spaces: list[bool] = []

    def add_gap(gap: str) -> None:
        """White space is a token, but for one space after a token. So is what no word covers."""
        for piece in re.findall(r"\s+|\S+", gap):
            if tokens and piece[0] == " ":
                spaces[-1], piece = True, piece[1:]
            if piece:
                tokens.append(piece)
                spaces.append(False)

    places: list[list[int]] = []
    for sentence in parsed.sentences:
        places.append([])
        for word in sentence.words:
            if word.start >= end:
                add_gap(text[end : word.start])
                tokens.append("")
                spaces.append(False)
            tokens[-1] += text[max(end, word.start) : word.end]
            end = max(end, word.end)
            places[-1].append(len(tokens) - 1)
    add_gap(text[end:])
    return Doc(vocab, words=tokens, spaces=spaces), places


def _annotate(doc: Doc, parsed: sprig.Doc, places: list[list[int]]) -> Doc:
    """Gives each token the columns of its word that is nearest to the root."""
    doc.noun_chunks_iterator = noun_chunks
    if len(doc) == 0:
        return doc
    chosen: dict[int, tuple[sprig.Word, int]] = {}
    for sentence, tokens in zip(parsed.sentences, places, strict=True):
        for word, token in zip(sentence.words, tokens, strict=True):
            if token not in chosen or len(word.ancestors) < len(chosen[token][0].ancestors):
                head = word.head
                chosen[token] = word, token if head is None else tokens[head.id - 1]
    strings, rows = doc.vocab.strings, doc.to_array(COLUMNS).tolist()
    # As in spaCy's own trees, white space hangs from the word before it.
    latest = min(chosen, default=0)
    for token, row in enumerate(rows):
        labels: list[str | None]
        if token in chosen:
            (word, above), latest = chosen[token], token
            upos = word.upos if word.upos in POS_IDS else None
            features = "|".join(map("=".join, word.features.items())) or None
            labels = [word.relation or "dep", upos, word.xpos or word.upos, word.lemma, features]
        else:
            above, text = latest, doc[token].text
            labels = ["dep", *(("SPACE", "_SP") if text.isspace() else ("X", "XX")), text, None]
        labels[0] = "ROOT" if above == token else labels[0]
        # The array is unsigned, and holds the way to the head.
        row[0] = (above - token) % (1 << 64)
        row[1:] = [
            strings.add(new) if new else old for new, old in zip(labels, row[1:], strict=True)
        ]
    return doc.from_array(COLUMNS, numpy.array(rows, dtype=numpy.uint64))
