"""Turns an utterance into commands: python voice.py "turn on the lamp and the fan" """

import sys

import sprig

TEMPLATES = """
language: en
intents:
  Switch:
    data:
      - sentences: ["turn {state} [the] {device}"]
lists:
  state:
    values: ["on", "off"]
"""


def main(utterance: str) -> None:
    commands = sprig.Commands.build(yaml=TEMPLATES)
    outcome = commands(utterance, lists={"device": ["lamp", "fan"]})
    if outcome.verdict != "act":
        sys.exit(f"{outcome.verdict}: {outcome.reason}")
    for command in outcome.commands:
        print(command.intent, command.slots["device"], command.slots["state"])


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
