import json
import pickle

import pytest

import sprig

TEMPLATES = """
language: en
intents:
  Switch:
    data:
      - sentences: ["turn on [the] {name}"]
"""


def test_commands_are_built_run_and_saved(checkout, trainer, tmp_path):
    commands = sprig.Commands.build(checkout / "examples/voice/voice.yaml")
    text = "turn on the lamp and lock the door"
    outcome = commands(text)
    assert outcome.verdict == "act"
    assert [(it.intent, it.slots) for it in outcome.commands] == [
        ("Switch", {"state": True, "device": "lamp"}),
        ("Lock", {"locked": True}),
    ]
    assert commands("don't unlock the door").verdict == "refuse"
    commands.save(tmp_path / "voice.sprig")
    commands.save(tmp_path / "intents.rs", "rust")
    assert "Switch" in commands.intents and "Switch" in (tmp_path / "intents.rs").read_text()
    printed = trainer("commands", "run", tmp_path / "voice.sprig", given=text)
    assert outcome.json == json.loads(printed)
    for copy in (
        sprig.Commands.load(tmp_path / "voice.sprig"),
        pickle.loads(pickle.dumps(commands)),
    ):
        assert copy(text) == outcome


def test_a_home_gives_lists_and_spans_count_characters(tmp_path):
    commands, text = sprig.Commands.build(yaml=TEMPLATES, model=False), "turn on the café lamp"
    (tmp_path / "home.yaml").write_text("name: [café lamp]", encoding="utf-8")
    for lists in ({"name": ["café lamp"]}, tmp_path / "home.yaml"):
        (command,) = commands(text, lists=lists).commands
        assert text[slice(*command.spans["name"])] == command.slots["name"] == "café lamp"
    with pytest.warns(sprig.SprigWarning, match="misspelt"):
        assert commands(text, lists={"names": ["café lamp"]}).verdict != "act"

    expected = [{"intent": "Switch", "slots": {"name": "fan"}}]
    (tmp_path / "tests.jsonl").write_text(json.dumps({"text": "turn on fan", "expect": expected}))
    assert commands.test(tmp_path / "tests.jsonl", lists={"name": ["fan"]})["right"] == 1
    with pytest.raises(sprig.DataError, match="the YAML:6"):
        sprig.Commands.build(yaml=TEMPLATES.replace("[the]", "[the"))


def test_examples_are_learned_as_the_program_learns_them(checkout, trainer, tmp_path):
    examples, output = checkout / "examples/voice/nlu.yml", tmp_path / "learned.sprig"
    commands = sprig.Commands.build(examples, flash="256K", act=0.8, ask=0.1)
    trainer("commands", "build", examples, "--flash=256K", "--act=0.8", "--ask=0.1", "-o", output)
    assert commands.to_bytes() == output.read_bytes()
    readings = [
        it
        for text in ("could you turn on the fan", "what time is it")
        for it in commands(text).commands
    ]
    assert any(it.confidence is not None and it.intent in commands.intents for it in readings)
    scores = sprig.Commands.cross_validate(examples, folds=2, model=False)
    assert scores["utterances"] > 20 and scores["intent_accuracy"] > 50
