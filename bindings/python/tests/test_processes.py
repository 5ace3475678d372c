"""Pickles, other processes, and Ctrl-C."""

import json
import multiprocessing
import pickle
import random
import signal
import subprocess
import sys

import pytest

import sprig


def test_every_object_pickles(nlp, with_columns, sample):
    doc = nlp("She gave him the keys. 🐈 left.", best=2, confidence=True)
    pattern = sprig.Pattern("{}=verb >obj {}=object")
    values = [doc, doc.sentences[0].alternatives[1], doc.words[3], doc.noun_phrases[2]]
    values += [pattern.search(doc), sprig.read_conllu(sample), sprig.evaluate(sample, sample)]
    for value in values:
        assert pickle.loads(pickle.dumps(value)) == value
    assert pickle.loads(pickle.dumps(pattern))(doc) == pattern(doc)
    for model in (nlp, with_columns):
        assert pickle.loads(pickle.dumps(model))(doc.text) == model(doc.text)
    assert len(pickle.dumps(nlp)) < 200 and len(pickle.dumps(doc.words)) < 2 * len(doc.to_bytes())
    assert str(pickle.loads(pickle.dumps(sprig.DataError("cause")))) == "cause"


def test_damaged_bytes_are_refused_or_harmless(nlp):
    stored, chance, refused = nlp("She didn't go. É so.", best=2).to_bytes(), random.Random(1), 0
    pattern = sprig.Pattern("{}=a >> {}=b << {}")
    for _ in range(3000):
        data = bytearray(stored)
        data[chance.randrange(len(data))] = chance.choice(b"\0\1\2\t\n1234\x7f\xff")
        try:
            doc = sprig.Doc.from_bytes(bytes(data))
        except sprig.DataError:
            refused += 1
            continue
        for sentence in doc.sentences:
            assert sentence.alternatives and sentence.to_svg() and sentence.to_dict()
            assert all(word in word.subtree and word in word.phrase for word in sentence)
            assert all(match.sentence == sentence for match in pattern(sentence))
    assert 100 < refused < 2900


@pytest.mark.parametrize("method", {"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
def test_multiprocessing(nlp, sentences, method):
    expected = list(nlp.pipe(sentences, threads=2))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(nlp, sentences) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
def test_a_stream_that_crosses_a_fork_fails_there_and_goes_on_here(tmp_path):
    (tmp_path / "book.txt").write_text("Go.\n\n" * 2000)
    program = """
import os, signal, sprig
docs = sprig.load("en-nano").parse_file("book.txt")
next(docs)
if os.fork() == 0:
    signal.alarm(20)
    try:
        list(docs)
    except sprig.Error as error:
        print(error)
else:
    os.wait()
    print(len(list(docs)))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=tmp_path)
    assert "before the process forked" in printed and printed.endswith("\n1999\n")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize(
    "call",
    [
        "nlp(BOOK, threads=1)",
        "nlp(BOOK[:100_000], best=1000, threads=1)",
        "list(nlp.pipe([BOOK] * 9, threads=2))",
        "nlp.convert(BOOK)",
        "sprig.train(sys.argv[1], epochs=9999, threads=1)",
    ],
)
def test_ctrl_c_stops_a_long_call(sample, call):
    """Each call takes minutes. The timer's thread runs only if the call gives up the GIL."""
    program = f"""
import os, signal, sys, threading, sprig
signal.signal(signal.SIGINT, signal.default_int_handler)
nlp, BOOK = sprig.load("en-large"), "She gave him the keys. " * 1_000_000
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(len(nlp("It works.")))
"""
    command = [sys.executable, "-c", program, sample]
    assert subprocess.run(command, capture_output=True, timeout=30, check=True).stdout == b"3\n"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_the_program_has_its_exit_statuses_and_obeys_ctrl_c():
    program = [sys.executable, "-m", "sprig"]
    for arguments, status in [(["--version"], 0), (["parse", "lost.txt"], 1), (["--bad"], 2)]:
        done = subprocess.run(program + arguments, capture_output=True, check=False)
        assert done.returncode == status and b"Traceback" not in done.stderr
    # A shell's background job ignores the signal, and its children would too.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*program, "parse", "--input=lines"], bufsize=0, **pipes) as process:
        signal.signal(signal.SIGINT, previous)
        process.stdin.write(b"Go.\n")
        assert process.stdout.readline().startswith(b"#")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT


def test_datasets_map(nlp, sentences, tmp_path):
    datasets = pytest.importorskip("datasets")

    def parse(batch):
        return {"words": [doc.to_dict() for doc in nlp.pipe(batch["text"], threads=1)]}

    data = datasets.Dataset.from_dict({"text": sentences})
    parsed = data.map(parse, batched=True, num_proc=2)
    assert list(parsed["words"]) == [nlp(text).to_dict() for text in sentences]
    # Its cache needs a pickle that is the same each time.
    assert parsed._fingerprint == data.map(parse, batched=True, num_proc=2)._fingerprint


def test_spark_prints_what_one_process_does(checkout, sentences, trainer, tmp_path, monkeypatch):
    pytest.importorskip("pyspark")

    records = [json.dumps({"body": text + "\u2028"}, ensure_ascii=False) for text in sentences] * 20
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("\n".join([*records[:9], "bad", *records[9:]]), encoding="utf-8")
    flags = ["--skip-bad", "--text-field", "body", "--confidence", "--model=en-nano"]
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    script = checkout / "tools/spark_parse.py"
    subprocess.run([sys.executable, script, corpus, tmp_path / "parsed", *flags], check=True)
    parts = b"".join(part.read_bytes() for part in sorted(tmp_path.glob("parsed/part-*")))
    assert parts.decode() == trainer("parse", "--format=json", corpus, *flags)
