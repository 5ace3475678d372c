"""These need the package installed, as spaCy finds it through entry points."""

import pickle
import subprocess
import sys

import pytest

import sprig

spacy = pytest.importorskip("spacy")

from sprig_spacy import load

TEXT = "  She gave him  the old keys.\n\nThey didn't fit 🔑 the door of my house. "


def columns(doc):
    return [(it.text, it.head.i, it.dep_, it.pos_, it.tag_, it.lemma_, str(it.morph)) for it in doc]


def chunks(doc):
    return [chunk.text for chunk in doc.noun_chunks]


def test_to_spacy_keeps_the_text_and_the_trees(with_columns):
    parsed = with_columns(TEXT)
    doc = parsed.to_spacy()
    tokens = [token for token in doc if not token.is_space]
    assert doc.text == TEXT
    for token, word in zip(tokens, parsed.words, strict=True):
        assert (token.idx, token.text, token.head.idx) == (
            word.start,
            word.form,
            (word.head or word).start,
        )
        assert (token.pos_, token.tag_, token.lemma_) == (word.upos, word.xpos, word.lemma)
        assert (token.dep_.lower(), token.morph.to_dict()) == (word.relation, word.features)
    assert [it.text.strip() for it in doc.sents] == [it.text for it in parsed.sentences]
    assert chunks(doc) == [phrase.text for phrase in parsed.noun_phrases]


@pytest.mark.parametrize("text", ["", " ", "\n\n", "Ela gosta do livro, e deu-lhe à mãe."])
def test_any_text_survives(text):
    converted = sprig.load("pt")(text).to_spacy()
    assert converted.text == text and columns(converted) == columns(load("pt")(text))


def test_markup_stays_in_the_text(nlp):
    text = "# Title\n\nRun `make` *twice* &amp; wait."
    assert nlp(text, input="markdown").to_spacy().text == text


def test_the_entry_points_need_no_import(tmp_path):
    program = """
import spacy
nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "sprig.Tokenizer.v1"}}})
nlp.add_pipe("sprig")
print([chunk.text for chunk in nlp("She gave him the keys.").noun_chunks])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=tmp_path)
    assert printed == "['She', 'him', 'the keys']\n"


def test_spacys_tools_work_on_the_trees(nlp):
    pipeline = load()
    doc = pipeline(TEXT)
    assert columns(doc) == columns(nlp(TEXT).to_spacy())
    matcher = spacy.matcher.Matcher(pipeline.vocab)
    matcher.add("phrase", [[{"LOWER": "the"}, {"POS": "ADJ"}, {"DEP": "obj"}]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["the old keys"]
    matcher = spacy.matcher.DependencyMatcher(pipeline.vocab)
    steps = [{"RIGHT_ID": "verb", "RIGHT_ATTRS": {"DEP": "ROOT"}}]
    steps += [{"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "to", "RIGHT_ATTRS": {"DEP": "iobj"}}]
    matcher.add("giving", [steps])
    assert [[doc[at].text for at in found] for _, found in matcher(doc)] == [["gave", "him"]]
    assert chunks(next(doc.sents)) == ["She", "him", "the old keys"]
    assert ">iobj<" in spacy.displacy.render(doc, jupyter=False)


def test_the_component_takes_spacys_tokens_and_the_users_sentences():
    pipeline = spacy.blank("en")
    tokens = [token.text for token in pipeline(TEXT)]
    pipeline.add_pipe("sprig")
    doc = pipeline(TEXT)
    assert [token.text for token in doc] == tokens and len(list(doc.sents)) == 2
    assert [columns(it) for it in pipeline.pipe([TEXT, "", TEXT])] == [
        columns(doc),
        [],
        columns(doc),
    ]
    words, starts = (
        ["Stop", ".", "Go", "home", "we", "said"],
        [True, False, False, False, True, False],
    )
    given = spacy.tokens.Doc(pipeline.vocab, words, sent_starts=starts)
    assert [len(sentence) for sentence in pipeline(given).sents] == [4, 2]


def test_a_pipeline_is_saved_with_its_model_and_runs_in_processes(with_columns, tmp_path):
    with_columns.save(tmp_path / "mine.sprig")
    pipeline = load(tmp_path / "mine.sprig")
    expected = pipeline(TEXT)
    pipeline.to_disk(tmp_path / "saved")
    (tmp_path / "mine.sprig").unlink()
    assert not hasattr(pipeline.get_pipe("sprig"), "model")
    docs = [spacy.load(tmp_path / "saved")(TEXT), pickle.loads(pickle.dumps(pipeline))(TEXT)]
    for doc in [*docs, *pipeline.pipe([TEXT] * 2, n_process=2)]:
        assert (columns(doc), chunks(doc)) == (columns(expected), chunks(expected))
