"""The experiment of McDonald, Pereira, Ribarov and Hajič (2005): each decoder, by each learner."""

from .lab import Lab, Model
from .markdown import MISSING, figure, table

MODELS = [
    Model(f"{preset}-{decoder}", preset, (f"decoder={decoder}",))
    for preset in ("mira", "mira-factored", "compact")
    for decoder in ("eisner", "spanning")
]

# UAS on test. The paper's spanning figures are its best, from factored MIRA.
PAPER = {
    "Czech, eisner": 83.3,
    "Czech, spanning": 84.4,
    "English, eisner": 90.9,
    "English, spanning": 90.2,
}


def crossing(lab: Lab) -> str:
    rows = []
    for model in MODELS:
        report = lab.report(model, "test")
        if not report:
            rows.append([model.name, MISSING])
            continue
        scores, recall = report["with_punctuation"], report["crossing"]["recall"]
        percentages = [scores[metric]["percent"] for metric in ("uas", "las", "complete_match")]
        found = f"{figure(recall['percent'])} ({recall['correct']} of {recall['total']})"
        rows.append([model.name, *map(figure, percentages), found])
    rows += [[f"paper: {name}", str(uas)] for name, uas in PAPER.items()]
    header = ["model", "UAS", "LAS", "CM", "recall of crossing arcs"]
    return table(f"Crossing arcs: every word of {lab.inputs.test.name}.", header, rows)


def int8(lab: Lab) -> str:
    rows = []
    for model in MODELS:
        exact, rounded = lab.report(model), lab.report(model, int8=True)
        if not (exact and rounded):
            rows.append([model.name, MISSING])
            continue
        before, after = exact["las"]["f1"], rounded["las"]["f1"]
        figures = map(figure, (exact["uas"]["f1"], before, after))
        rows.append([model.name, *figures, f"{after - before:+.2f}"])
    header = ["model", "float UAS", "float LAS", "int8 LAS", "change"]
    return table("Int8 against float under each decoder, on every word of dev.", header, rows)
