"""Tree search."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from . import _native
from ._jobs import warn
from ._native import Doc, Sentence, Word

Searched: TypeAlias = Doc | Sentence | Iterable[Doc | Sentence]

# A shorter Doc may have no features by chance.
TELLING_WORDS = 50


class Match(Mapping[str, Word]):
    """One way in which a pattern fits: the word for each name, as `match["verb"]`.

    A name that an option or a choice left without a word is missing, so `get` gives None for it.
    `word` is that of the pattern's first node.
    """

    def __init__(self, word: Word, named: Mapping[str, Word]) -> None:
        self.word = word
        self._named = named

    @property
    def sentence(self) -> Sentence:
        """The sentence that it is in."""
        return self.word.sentence

    def __getitem__(self, name: str) -> Word:
        return self._named[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and (self.word, self._named) == (other.word, other._named)

    def __hash__(self) -> int:
        return hash((self.word, frozenset(self.items())))

    def __repr__(self) -> str:
        named = "".join(f" {name}={word.form!r}" for name, word in self.items())
        return f"<Match {self.word.form!r}{named}>"


class Pattern:
    """A shape of tree in Semgrex's syntax, such as "{upos:VERB}=verb >nsubj {}=subject".

    Its methods take a Doc, a Sentence, or any number of them. A wrong pattern raises
    `PatternError`, and so does one that passes 10 million steps or 100,000 matches in a sentence.
    """

    def __init__(self, pattern: str) -> None:
        self._native = _native.Pattern(pattern)
        self.pattern = pattern
        self.names = tuple(self._native.names)

    def finditer(self, trees: Searched) -> Iterator[Match]:
        """Yields each match, in order, and takes sentences only as it needs them."""
        if isinstance(trees, Sentence):
            for word, words in self._native.find(trees):
                pairs = zip(self.names, words, strict=True)
                yield Match(word, {name: named for name, named in pairs if named is not None})
        elif isinstance(trees, Doc):
            for lacking in self._native.lacking(trees):
                if len(trees) > (TELLING_WORDS if lacking == "features" else 0):
                    warn(f"the pattern reads {lacking}, and no word of the Doc has any")
            yield from self.finditer(trees.sentences)
        else:
            for each in trees:
                if not isinstance(each, Doc | Sentence):
                    kind = type(each).__name__
                    raise TypeError(
                        f"a pattern searches Docs and Sentences, not {kind}: parse first"
                    )
                yield from self.finditer(each)

    def findall(self, trees: Searched) -> list[Match]:
        """Every match."""
        return list(self.finditer(trees))

    def search(self, trees: Searched) -> Match | None:
        """The first match."""
        return next(self.finditer(trees), None)

    def __call__(self, trees: Searched) -> list[Match]:
        """The same as `findall`, as spaCy's matchers are called."""
        return self.findall(trees)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pattern, (self.pattern,)

    def __repr__(self) -> str:
        return f"Pattern({self.pattern!r})"
