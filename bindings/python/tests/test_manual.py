"""The examples, the docstrings and the manual's Python run."""

import doctest
import inspect
import json
import re
import shutil
import subprocess
import sys

import pytest

import sprig


def test_the_examples_run(checkout, sample, tmp_path):
    (tmp_path / "book.txt").write_text("She gave him the keys.")
    for arguments, expected in [
        (["triples.py", "book.txt"], r"book.txt:1: She \| g[ai]ve \| the keys"),
        (["words.py", "book.txt"], r"keys\tNOUN\tobj\tgave"),
        (["train.py", sample, sample, "my.sprig", "1"], r"LAS from raw text: \d"),
        (["voice.py", "turn on the lamp and the fan"], r"Switch lamp on\s+Switch fan on"),
    ]:
        script = checkout / "bindings/python/examples" / arguments[0]
        command = [sys.executable, script, *arguments[1:]]
        assert re.search(expected, subprocess.check_output(command, cwd=tmp_path, text=True))


def test_everything_public_has_a_docstring():
    assert doctest.testmod(sprig) == (0, 5)
    for name in sprig.__all__:
        item = getattr(sprig, name)
        members = vars(item).items() if inspect.isclass(item) else ()
        assert item.__doc__, name
        for key, _ in members:
            assert key.startswith("_") or getattr(item, key).__doc__, (name, key)


@pytest.mark.filterwarnings("ignore::sprig.SprigWarning")
@pytest.mark.parametrize(
    "page",
    ["README.md", "bindings/python/README.md", "docs/python.md", "docs/search.md", "docs/spacy.md"],
)
def test_the_manuals_python_runs(checkout, sample, sentences, tmp_path, monkeypatch, page):
    if page == "docs/spacy.md":
        pytest.importorskip("spacy")
    monkeypatch.chdir(tmp_path)
    start = "".join(it.to_conllu() for it in sprig.read_conllu(sample).sentences[:12])
    for name in ("train.conllu", "dev.conllu"):
        (tmp_path / name).write_bytes(start.encode())
    (tmp_path / "book.txt").write_text("\n".join(sentences[:20]), encoding="utf-8")
    (tmp_path / "corpus.jsonl").write_text(json.dumps({"id": 1, "body": sentences[0]}))
    shutil.copy(checkout / "examples/voice/voice.yaml", tmp_path)
    # A block that opens with `python skip: REASON` is left out.
    text = (checkout / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert blocks
    exec(compile("\n".join(blocks), page, "exec"), {"texts": sentences[:5]})  # noqa: S102
