"""Every operator, against spaCy's DependencyMatcher and against enumeration."""

import re
import warnings

import pytest

import sprig

VERB, NOUN, ANY = {"POS": "VERB"}, {"POS": "NOUN"}, {}
# spaCy takes a root for its own head, and so for a sibling of its children.
NO_ROOT = {"DEP": {"NOT_IN": ["ROOT"]}}


def dep(name):
    return {"DEP": name}


def pos(name):
    return {"POS": name}


# The patterns that spaCy can state: the first node, then each other's left node, operator and tests.
STATED = {
    "{upos:VERB}=a >nsubj {}=b >obj {}=c": [VERB, (0, ">", dep("nsubj")), (0, ">", dep("obj"))],
    "{upos:PRON}=a <nsubj:pass {}=b": [pos("PRON") | dep("nsubj:pass"), (0, "<", ANY)],
    "{lemma:say}=a >> {upos:PROPN}=b": [{"LEMMA": "say"}, (0, ">>", pos("PROPN"))],
    "{upos:NUM}=a << {cpos:VERB}=b": [pos("NUM"), (0, "<<", VERB)],
    "{upos:AUX}=a >>obj {}=b": [pos("AUX"), (0, ">>", dep("obj"))],
    "{word:/(?i)the/}=a . {pos:ADJ}=b": [{"LOWER": "the"}, (0, ".", pos("ADJ"))],
    "{tag:MD}=a .. {pos:/VB[DN]/}=b": [{"TAG": "MD"}, (0, ".*", {"TAG": {"REGEX": "^VB[DN]$"}})],
    "{upos:SCONJ}=a .* {$}=b": [pos("SCONJ"), (0, ".*", dep("ROOT"))],
    "{upos:NOUN}=a - {upos:NUM}=b": [NOUN, (0, ";", pos("NUM"))],
    "{upos:VERB}=a ; {upos:PART}=b": [VERB, (0, ";", pos("PART"))],
    '{form:"?"}=a -- {upos:AUX}=b': [{"ORTH": "?"}, (0, ";*", pos("AUX"))],
    "{upos:CCONJ}=a ;* {upos:ADJ}=b": [pos("CCONJ"), (0, ";*", pos("ADJ"))],
    "{upos:DET}=a $+ {}=b": [pos("DET") | NO_ROOT, (0, "$+", ANY)],
    "{dep:amod}=a $- {upos!:DET}=b": [dep("amod"), (0, "$-", {"POS": {"NOT_IN": ["DET"]}})],
    "{deprel:nsubj}=a $++ {relation:obl}=b": [dep("nsubj"), (0, "$++", dep("obl"))],
    "{relation:obj}=a $-- !{upos:PUNCT}=b": [
        dep("obj"),
        (0, "$--", {"POS": {"NOT_IN": ["PUNCT"]}}),
    ],
    "{upos:VERB}=a >+ {upos:PRON}=b": [VERB, (0, ">+", pos("PRON"))],
    "{upos:NOUN}=a >-compound {}=b": [NOUN, (0, ">-", dep("compound"))],
    "{upos:VERB}=a >++nsubj {}=b": [VERB, (0, ">++", dep("nsubj"))],
    "{upos:VERB}=a >--/obj|obl/ {}=b": [VERB, (0, ">--", {"DEP": {"IN": ["obj", "obl"]}})],
    "{upos:ADV}=a <+ {}=b": [pos("ADV"), (0, "<+", ANY)],
    "{upos:ADP}=a <- {upos:VERB}=b": [pos("ADP"), (0, "<-", VERB)],
    "{upos:ADJ}=a <++ {upos:NOUN}=b": [pos("ADJ"), (0, "<++", NOUN)],
    "{upos:ADJ}=a <-- {upos:NOUN}=b": [pos("ADJ"), (0, "<--", NOUN)],
    "{upos:VERB}=a >obl ({upos:NOUN}=b >case {lemma:in}=c)": [
        VERB,
        (0, ">", dep("obl") | NOUN),
        (1, ">", dep("case") | {"LEMMA": "in"}),
    ],
    "{morphofeatures:{Tense:Past;VerbForm:Fin}}=a >% [{upos:PROPN} | {upos:PRON}]=b": [
        {"MORPH": {"IS_SUPERSET": ["Tense=Past", "VerbForm=Fin"]}},
        (0, ">", {"POS": {"IN": ["PROPN", "PRON"]}}),
    ],
    "{upos:NOUN}=a >amod {}=b & >amod {}=c": [NOUN, (0, ">", dep("amod")), (0, ">", dep("amod"))],
}


def children(word, relation):
    return [child for child in word.children if child.relation == relation]


def way_up(word):
    """Each word above it, with the number of arcs and the relation of the last."""
    chain = [word, *word.ancestors]
    return [(chain[arcs], arcs, chain[arcs - 1].relation) for arcs in range(1, len(chain))]


# The others: for the first node's word, each choice of the words for the later names.
ENUMERATED = {
    "{upos:VERB}=a !>/nsubj.*/ {}": lambda a: (
        [()] * (a.upos == "VERB" and not any(it.relation.startswith("nsubj") for it in a.children))
    ),
    "{upos:VERB}=a ?>obj {}=b ?>obl {}=c": lambda a: [
        (b, c)
        for b in children(a, "obj") or [None]
        for c in children(a, "obl") or [None]
        if a.upos == "VERB"
    ],
    "{}=a [>obj {}=b | >ccomp {}=c] >nsubj {}": lambda a: (
        ([(b, None) for b in children(a, "obj")] + [(None, c) for c in children(a, "ccomp")])
        * bool(children(a, "nsubj"))
    ),
    "{upos:NOUN}=a ![>det {} | >amod {} >case {}]": lambda a: (
        [()]
        * (
            a.upos == "NOUN"
            and not (children(a, "det") or (children(a, "amod") and children(a, "case")))
        )
    ),
    "{}=a <>conj {}=b": lambda a: [
        (b,) for b in children(a, "conj") + [a.head] * (a.relation == "conj")
    ],
    "{}=a >amod {}=b >amod ({}=c !== {}=b)": lambda a: [
        (b, c) for b in children(a, "amod") for c in children(a, "amod") if b != c
    ],
    "{upos:PRON}=a <<ccomp {}=b": lambda a: [
        (b,) for b, _, relation in way_up(a) if relation == "ccomp" and a.upos == "PRON"
    ],
    "{upos:DET}=a 2,3<< {}=b": lambda a: [
        (b,) for b, arcs, _ in way_up(a) if arcs in (2, 3) and a.upos == "DET"
    ],
    "{$}=a 2,2>>det {}=b": lambda a: [
        (b,) for child in a.children for b in children(child, "det") if a.head is None
    ],
    "{}=a >nsubj {}=b : {}=b >det {}=c": lambda a: [
        (b, c) for b in children(a, "nsubj") for c in children(b, "det")
    ],
    "{}=a >obj {}=b >nsubj ({}=c .. =b)": lambda a: [
        (b, c) for b in children(a, "obj") for c in children(a, "nsubj") if c.id < b.id
    ],
    "(?i: {word:THE;idx:1}=a) == {upos:DET}": lambda a: (
        [()] * ((a.form.lower(), a.id, a.upos) == ("the", 1, "DET"))
    ),
    "{upos:PRON;feats:{Person!:3;Case?:Nom}}=a": lambda a: (
        [()]
        * (
            a.upos == "PRON"
            and a.features.get("Person") != "3"
            and a.features.get("Case", "Nom") == "Nom"
        )
    ),
    r"{form:/\p{Lu}\w+/;misc:SpaceAfter=No;lemma:__}=a": lambda a: (
        [()]
        * bool(
            a.form[0].isupper()
            and re.fullmatch(r"\w\w+", a.form)
            and a.lemma
            and "SpaceAfter" in a.misc
        )
    ),
}

# What each of spaCy's operators means, for where spaCy is missing.
KIN = {
    ">": lambda a: a.children,
    "<": lambda a: a.ancestors[:1],
    "$": lambda a: a.head.children,
}
SIDES = {
    "": lambda gap: True,
    "+": (1).__eq__,
    "-": (-1).__eq__,
    "++": (0).__lt__,
    "--": (0).__gt__,
}
ORDER = {".": "+", ".*": "++", ";": "-", ";*": "--"}


def related(a, operator):
    if operator in (">>", "<<"):
        return [b for b in a.subtree if b != a] if operator == ">>" else a.ancestors
    words = a.sentence.words if operator in ORDER else KIN[operator[0]](a)
    return [b for b in words if SIDES[ORDER.get(operator, operator[1:])](b.id - a.id)]


READERS = {
    "POS": lambda word: word.upos,
    "DEP": lambda word: word.relation if word.head else "ROOT",
    "TAG": lambda word: word.xpos or "",
    "LEMMA": lambda word: word.lemma,
    "ORTH": lambda word: word.form,
    "LOWER": lambda word: word.form.lower(),
    "MORPH": lambda word: set(map("=".join, word.features.items())),
}
PREDICATES = {
    "IS": lambda value, wanted: value == wanted,
    "IN": lambda value, wanted: value in wanted,
    "NOT_IN": lambda value, wanted: value not in wanted,
    "REGEX": lambda value, wanted: re.search(wanted, value),
    "IS_SUPERSET": set.issuperset,
}


def passes(word, tests):
    for key, test in tests.items():
        ((kind, wanted),) = test.items() if isinstance(test, dict) else [("IS", test)]
        if not PREDICATES[kind](READERS[key](word), wanted):
            return False
    return True


def place(word):
    return word and (word.sentence.line, word.id)


def found(source, doc):
    pattern = sprig.Pattern(source)
    matches = [tuple(place(match.get(name)) for name in pattern.names) for match in pattern(doc)]
    assert len(set(matches)) == len(matches)
    return set(matches)


@pytest.fixture(scope="module", params=["sample", "en_ewt"])
def trees(request, with_columns, sample):
    """A treebank, and whether every pattern must match in it."""
    if request.param == "en_ewt":
        return request.getfixturevalue("ewt_dev"), True
    text = sample.read_text(encoding="utf-8")
    return with_columns(text, input="conllu", keep=True, overwrite=True), False


@pytest.mark.parametrize("source", [*STATED, *ENUMERATED])
def test_the_matches_are_those_of_enumeration(trees, source):
    doc, is_large = trees
    if source in ENUMERATED:
        matches = [(a, *rest) for a in doc for rest in ENUMERATED[source](a)]
    else:
        first, *steps = STATED[source]
        matches = [(a,) for a in doc if passes(a, first)]
        for left, operator, tests in steps:
            matches = [
                (*it, b) for it in matches for b in related(it[left], operator) if passes(b, tests)
            ]
    assert found(source, doc) == {tuple(map(place, match)) for match in matches}
    assert matches or not is_large


@pytest.fixture(scope="module")
def in_spacy(trees):
    """The same trees, made without Sprig's own conversion."""
    spacy = pytest.importorskip("spacy")
    vocab = spacy.blank("en").vocab

    def convert(words):
        readers = {"pos": "POS", "deps": "DEP", "tags": "TAG"}
        return spacy.tokens.Doc(
            vocab,
            [word.form for word in words],
            heads=[(word.head or word).id - 1 for word in words],
            lemmas=[word.lemma or "_" for word in words],
            morphs=["|".join(sorted(READERS["MORPH"](word))) for word in words],
            **{key: list(map(READERS[name], words)) for key, name in readers.items()},
        )

    return spacy, vocab, [(it.line, convert(it.words)) for it in trees[0].sentences]


@pytest.mark.parametrize("source", STATED)
def test_the_matches_are_spacys(trees, in_spacy, source):
    (spacy, vocab, docs), (first, *steps) = in_spacy, STATED[source]
    nodes = [{"RIGHT_ID": "0", "RIGHT_ATTRS": first}] + [
        {"RIGHT_ID": str(right), "RIGHT_ATTRS": tests, "LEFT_ID": str(left), "REL_OP": operator}
        for right, (left, operator, tests) in enumerate(steps, 1)
    ]
    matcher = spacy.matcher.DependencyMatcher(vocab)
    matcher.add("pattern", [nodes])
    # Otherwise it refuses a sentence in which no word has features.
    needs_none = "MORPH" not in first
    searched = [(line, doc) for line, doc in docs if needs_none or doc.has_annotation("MORPH")]
    matches = {
        tuple((line, at + 1) for at in it) for line, doc in searched for _, it in matcher(doc)
    }
    assert found(source, trees[0]) == matches


def test_a_match_maps_names_to_words(nlp):
    doc = nlp("She gave him the keys. Birds sing.")
    pattern = sprig.Pattern("{upos:VERB} >nsubj {}=who ?>obj {}=what")
    first, second = pattern.finditer([doc])
    assert (first.word.form, first["what"].phrase.text) == ("gave", "the keys")
    assert (list(second), second.get("what"), second.sentence) == (["who"], None, doc.sentences[1])
    assert pattern.names == ("who", "what") and pattern.search(doc.sentences[1]) == second
    assert sprig.Pattern("{$}").search(doc) and sprig.Pattern("{form:x}").search(doc) is None


def test_faults_are_raised_or_warned_of(nlp):
    with pytest.raises(sprig.PatternError, match=r"\n  \{\} >obj\n {9}\^"):
        sprig.Pattern("{} >obj")
    with pytest.raises(sprig.PatternError, match="limit of 100000 matches"):
        sprig.Pattern("{}=a : {}=b : {}=c : {}=d")(nlp(["go"] * 30))
    with pytest.raises(TypeError, match="parse first"):
        sprig.Pattern("{}")("She left.")
    with pytest.warns(sprig.SprigWarning, match="reads lemmas"):
        assert not sprig.Pattern("{lemma:leave}")(nlp("She left.", without="lemmas"))
    for source, label in [("{} >dobj {}", 'relation "dobj"'), ("{upos:verb}", 'tag "verb"')]:
        with pytest.warns(sprig.SprigWarning, match=f"{label}, which UD lacks"):
            assert not sprig.Pattern(source)(nlp("She left it."))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert not sprig.Pattern("{upos:NUM} <obl:agent {}")(nlp("She left."))
        own_scheme = sprig.Doc.from_conllu("Dogs\tNNS\t2\tSUB\nbark\tVB\t0\tROOT\n")
        assert not sprig.Pattern("{} >OBJ {}")(own_scheme)
