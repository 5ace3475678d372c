import os
import subprocess
import sys
from pathlib import Path

import pytest

import sprig

CHECKOUT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.fixture(scope="session")
def sample():
    return CHECKOUT / "tests/data/sample.conllu"


@pytest.fixture(scope="session")
def sentences(sample):
    return [sentence.text for sentence in sprig.read_conllu(sample).sentences]


@pytest.fixture(scope="session")
def nlp():
    return sprig.load("en")


@pytest.fixture(scope="session")
def with_columns():
    """A small model that gives lemmas, XPOS and features, and never changes."""
    return sprig.load(CHECKOUT / "tests/fixtures/columns.sprig")


@pytest.fixture(scope="session")
def ewt_dev():
    folder = os.environ.get("SPRIG_TREEBANKS")
    if not folder:
        pytest.skip("SPRIG_TREEBANKS is not set")
    return sprig.read_conllu(CHECKOUT / folder / "en_ewt/en_ewt-ud-dev.conllu")


@pytest.fixture(scope="session")
def trainer():
    """Runs the package's own `trainer`, and gives what it prints."""

    def run(*arguments, given=""):
        command = [sys.executable, "-m", "sprig", *map(str, arguments)]
        done = subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE, check=True)
        return done.stdout.decode()

    return run
