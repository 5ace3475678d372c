"""Draws docs/accuracy.svg from the test scores in models/README.md. It needs matplotlib."""

# mypy: disable-error-code="import-not-found"

import re
from pathlib import Path

import matplotlib.pyplot as plt

CHECKOUT = Path(__file__).resolve().parents[1]

# LAS on English EWT test from raw text. UDPipe 1 is measured, with a model of these bytes.
UDPIPE = (10.8e6, 76.44)
# These are from each parser's own page, for other releases of UD.
PUBLISHED = {"UDPipe 2 with multilingual BERT": 89.91, "Stanza 1.5.1": 86.77}


def main() -> None:
    card = (CHECKOUT / "models/README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\S+)` \| test, raw text \|.* ([\d.]+) \|$", card, re.MULTILINE)
    models = {
        name: ((CHECKOUT / f"models/{name}.sprig").stat().st_size, float(las))
        for name, las in rows
        if name != "en-float"
    }
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sprig"})
    figure, axes = plt.subplots(figsize=(6.4, 3.6), layout="constrained")
    axes.plot(*zip(*models.values()), "o-", color="#0072b2")
    axes.plot(*UDPIPE, "s", color="#d55e00")
    for name, point in {**models, "UDPipe 1": UDPIPE}.items():
        axes.annotate(
            f"{name}, {point[1]:.1f}", point, (0, -16), textcoords="offset points", ha="center"
        )
    for name, las in PUBLISHED.items():
        axes.axhline(las, color="grey", linestyle=":")
        axes.text(
            1e5, las + 0.25, f"{name}, {las:.1f} (as published, size not shown)", color="#555"
        )
    axes.set(xscale="log", xlim=(9e4, 2.5e7), ylim=(74, 92))
    axes.set(xlabel="model file", ylabel="LAS on EWT test, from raw text")
    axes.set_xticks([1e5, 1e6, 1e7], ["100 KB", "1 MB", "10 MB"])
    figure.savefig(CHECKOUT / "docs/accuracy.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
