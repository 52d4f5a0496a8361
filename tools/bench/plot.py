"""The picture of a benchmark's run."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator


def draw(seconds: dict[str, dict[str, float]], path: Path) -> None:
    """From each workload's times by trainer, of which the first is the measure of the rest."""
    first, *peers = dict.fromkeys(title for own in seconds.values() for title in own)
    figure = Figure((8, 1.4 + 0.36 * len(seconds)), layout="constrained")
    axes = figure.subplots()
    for peer, marker in zip(peers, "osD^vPX", strict=False):
        rows = {row: own for row, own in enumerate(seconds.values()) if peer in own}
        ratios = [own[peer] / own[first] for own in rows.values()]
        axes.scatter(ratios, list(rows), label=peer, marker=marker, alpha=0.8, zorder=2)
    axes.axvline(1, color="black", label=first)
    axes.set_xscale("log")
    axes.set_xticks([1, 2, 3, 5, 10, 20], ["1x", "2x", "3x", "5x", "10x", "20x"])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(f"Time to train, end to end, over {first}'s")
    axes.set_yticks(range(len(seconds)), list(seconds))
    axes.invert_yaxis()
    axes.grid(color="0.9")
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "reproboost"}):
        figure.savefig(path, metadata={"Date": None})
