"""Sprig: a small, fast dependency parser, with its models built in.

>>> import sprig
>>> nlp = sprig.load("en")
>>> doc = nlp("She gave him the keys.")
>>> [word.form for word in doc.words if word.relation == "obj"]
['keys']
>>> sprig.Pattern("{upos:VERB} >nsubj {}=who").findall(doc)[0]["who"].form
'She'
"""

from . import _native
from ._commands import Command, Commands, Outcome
from ._errors import (
    BudgetError,
    CheckpointError,
    DataError,
    Error,
    ModelError,
    OutputError,
    PatternError,
    SettingsError,
    SprigWarning,
    TrainingError,
)
from ._jobs import Epoch
from ._model import Model, load, read_conllu
from ._native import Doc, Phrase, Sentence, Word
from ._pattern import Match, Pattern
from ._scores import Scores, evaluate
from ._training import Trained, train

__version__ = _native.VERSION

__all__ = [
    "BudgetError",
    "CheckpointError",
    "Command",
    "Commands",
    "DataError",
    "Doc",
    "Epoch",
    "Error",
    "Match",
    "Model",
    "ModelError",
    "Outcome",
    "OutputError",
    "Pattern",
    "PatternError",
    "Phrase",
    "Scores",
    "Sentence",
    "SettingsError",
    "SprigWarning",
    "Trained",
    "TrainingError",
    "Word",
    "evaluate",
    "load",
    "read_conllu",
    "train",
]
