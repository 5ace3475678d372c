"""The experiments of Zhang, Zhao and Qin (2016), and the figures that the paper gives for them."""

import re
import statistics
from dataclasses import replace

from .lab import Lab, Model, Report
from .markdown import MISSING, figure, table

METRICS = ("uas", "las", "complete_match")


def convolution(form: str) -> Model:
    return Model(form, "paper-o1", (f"convolution={form}",), pretrained=True)


def ensemble(order: int, combiner: str, *reuses: Model) -> Model:
    name = f"o{order}-{'nope' if combiner == 'none' else combiner}"
    settings = (f"combiner={combiner}",)
    return Model(name, f"paper-o{order}", settings, pretrained=True, reuses=reuses)


UNLABELED = Model("unlabeled", "paper-mlp", ("labelled=false",))
LABELED = Model("labeled", "paper-mlp")
PRETRAINED = Model("labeled+pre-training", "paper-mlp", pretrained=True)
O1 = convolution("concatenate-add")
# Each order's network is trained once, for its row without a combiner.
O2 = ensemble(2, "none", O1)
O3 = ensemble(3, "none", O1)
O2_ADDING = ensemble(2, "adding", O2)
O2_PERCEPTRON = ensemble(2, "perceptron", O2)
O3_ADDING = ensemble(3, "adding", O2, O3)
O3_PERCEPTRON = ensemble(3, "perceptron", O2, O3)

# UAS, LAS and complete match on the development set of PTB-SD.
TABLE_1: dict[Model, tuple[float, float | None, float]] = {
    UNLABELED: (91.53, None, 42.82),
    LABELED: (92.13, 89.60, 45.06),
    PRETRAINED: (92.19, 89.73, 45.18),
    convolution("replace-add"): (92.26, 89.83, 44.76),
    convolution("replace-mul"): (92.02, 89.61, 44.24),
    O1: (92.63, 90.20, 46.18),
    convolution("concatenate-mul"): (92.33, 89.83, 44.94),
    O2: (92.85, 90.51, 49.65),
    O2_ADDING: (93.47, 91.13, 51.41),
    O2_PERCEPTRON: (93.63, 91.39, 51.53),
    O3: (92.47, 90.01, 49.06),
    O3_ADDING: (93.70, 91.37, 53.53),
    O3_PERCEPTRON: (93.51, 91.20, 51.76),
}

# The same scores on the test sets, for o3-adding and then for o3-perceptron.
TABLE_2 = {
    "PTB-Y&M": (93.20, 92.12, 48.92, 93.31, 92.23, 50.00),
    "PTB-SD": (93.42, 91.29, 50.37, 93.42, 91.26, 49.92),
    "PTB-LTH": (93.14, 90.07, 43.38, 93.12, 89.53, 43.83),
    "CTB": (87.55, 86.19, 35.65, 87.65, 86.17, 36.07),
}


def percentages(report: Report) -> list[float]:
    return [report["without_punctuation"][metric]["percent"] for metric in METRICS]


def cells(report: Report | None) -> list[str]:
    return [figure(value) for value in percentages(report)] if report else [MISSING, "", ""]


def table_1(lab: Lab) -> str:
    rows = []
    for model, published in TABLE_1.items():
        if model == PRETRAINED and not lab.inputs.vectors:
            ours = ["needs --vectors", "", ""]
        else:
            ours = cells(lab.report(model))
        if model == UNLABELED:
            ours[1] = figure(None)
        rows.append([model.name, *ours, *map(figure, published)])
    header = ["model", "UAS", "LAS", "CM", "paper UAS", "paper LAS", "paper CM"]
    return table("Table 1: dev without punctuation, beside the paper's PTB-SD dev.", header, rows)


def table_2(lab: Lab) -> str:
    rows = []
    for tagged in [False, True] if lab.inputs.tagger else [False]:
        reports = [lab.report(model, "test", tagged=tagged) for model in (O3_ADDING, O3_PERCEPTRON)]
        name = f"{lab.inputs.test.name}, {'predicted' if tagged else 'given'} tags"
        rows.append([name, *cells(reports[0]), *cells(reports[1])])
    rows += [[f"paper: {name}", *map(figure, scores)] for name, scores in TABLE_2.items()]
    header = ["test set", "o3-adding UAS", "LAS", "CM", "o3-perceptron UAS", "LAS", "CM"]
    return table("Table 2: test without punctuation.", header, rows)


def pruning(lab: Lab) -> str:
    line = r"threshold (\S+), cap (\w+): ([\d.]+) heads a word, ([\d.]+)% of projective gold arcs"
    rows = []
    for model in (O2, O3):
        found = dict.fromkeys(re.findall(line, lab.progress(model)))
        order = f"order {model.preset[-1]}"
        rows += [[order, *fields] for fields in found] or [[order, MISSING]]
    header = ["for", "threshold", "cap", "heads a word", "gold arcs kept, %"]
    return table("Pruning on dev, of the gold arcs that a projective tree can hold.", header, rows)


def arcs(conllu: str) -> list[list[str]]:
    rows = (line.split("\t") for line in conllu.split("\n"))
    return [row[6:8] for row in rows if row[0].isdecimal()]


def int8(lab: Lab) -> str:
    rows = []
    for model in (LABELED, O1, O2, O2_ADDING, O2_PERCEPTRON, O3, O3_ADDING, O3_PERCEPTRON):
        exact, rounded = lab.report(model), lab.report(model, int8=True)
        exact_trees, rounded_trees = lab.parsed(model), lab.parsed(model, int8=True)
        if not (exact and rounded and exact_trees and rounded_trees):
            rows.append([model.name, MISSING])
            continue
        pairs = zip(arcs(exact_trees), arcs(rounded_trees), strict=True)
        same = 100 * statistics.fmean(one == other for one, other in pairs)
        before, after = exact["las"]["f1"], rounded["las"]["f1"]
        rows.append([model.name, *map(figure, (same, before, after)), f"{after - before:+.2f}"])
    header = ["model", "same head and relation, %", "float LAS", "int8 LAS", "change"]
    return table("Int8 against float, on every word of dev.", header, rows)


def figure_4(lab: Lab) -> str:
    models = (PRETRAINED if lab.inputs.vectors else LABELED, O1)
    plot = lab.plot("figure-4.svg", *models)
    basic, convolutional = (lab.report(model) for model in models)
    rows = [[MISSING]]
    if basic and convolutional:
        pairs = zip(basic["by_length"], convolutional["by_length"], strict=True)
        rows = [
            [one["length"], str(one["gold"]), figure(one["f1"]), figure(other["f1"])]
            for one, other in pairs
        ]
    title = f"Figure 4: F1 on dev by arc length{f', drawn in {plot}' if plot else ''}."
    return table(title, ["length", "gold arcs", *(model.name for model in models)], rows)


def max_margin(lab: Lab) -> str:
    settings = (*O1.settings, "criterion=max-margin")
    models = {"likelihood": O1, "max-margin": replace(O1, name="max-margin", settings=settings)}
    rows = [[name, *cells(lab.report(model))] for name, model in models.items()]
    title = f"Training criteria: {O1.name} on dev without punctuation."
    return table(title, ["criterion", "UAS", "LAS", "CM"], rows)


def seeds(lab: Lab) -> str:
    # This row of Table 1 is the quickest to train.
    row = convolution("replace-add")
    models = [row, *(replace(row, name=f"{row.name}-seed-{seed}", seed=seed) for seed in (2, 3))]
    reports = [lab.report(model) for model in models]
    rows = [[str(model.seed), *cells(report)] for model, report in zip(models, reports)]
    if all(reports):
        columns = list(zip(*(percentages(report) for report in reports if report)))
        rows.append(["mean", *(figure(statistics.fmean(column)) for column in columns)])
        rows.append(["range", *(figure(max(column) - min(column)) for column in columns)])
    title = f"Seeds: {row.name} on dev without punctuation."
    return table(title, ["seed", "UAS", "LAS", "CM"], rows)
