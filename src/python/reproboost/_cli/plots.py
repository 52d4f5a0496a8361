"""The command line's figures."""

import math
from collections.abc import Sequence

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reproboost._audit.figures import STYLE, inline_svg, saved
from reproboost._audit.predictions import Divergence
from reproboost._cli.compare_cuts import ColumnCuts

MOST_PANELS = 48


def divergence_svg(nodes_by_round: Sequence[float], margins: Divergence | None) -> str:
    with mpl.rc_context(STYLE):
        figure = Figure((8, 2.4 if margins is None else 4.6), layout="constrained")
        panels = figure.subplots(1 if margins is None else 2, sharex=True, squeeze=False)[:, 0]
        panels[0].plot(range(len(nodes_by_round)), nodes_by_round, marker=".")
        panels[0].set(ylabel="nodes that differ", ylim=(-0.03, 1.03))
        panels[0].yaxis.set_major_formatter(PercentFormatter(1))
        if margins is not None:
            rounds = [count - 1 for count in margins.rounds]
            panels[1].plot(rounds, margins.largest, marker=".", label="largest")
            panels[1].plot(rounds, margins.mean, marker=".", label="mean")
            panels[1].set(ylabel="change in a row's margin")
            panels[1].legend(frameon=False)
        panels[-1].set_xlabel("round")
        panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
        return inline_svg(figure)


def cuts_figure(columns: Sequence[ColumnCuts], file_format: str) -> bytes:
    """For each column, the value of each cut against its number."""
    across = min(4, len(columns))
    down = math.ceil(len(columns) / across)
    with mpl.rc_context(STYLE):
        figure = Figure((3.2 * across, 2.3 * down + 0.5), layout="constrained")
        for place, column in enumerate(columns):
            panel = figure.add_subplot(down, across, place + 1)
            for (source, cuts), line in zip(column.cuts.items(), ("-", "--", ":"), strict=False):
                panel.plot(cuts, line, marker="." if len(cuts) < 32 else "", label=source)
            panel.set_title(column.name[:40])
            panel.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            if not any(map(len, column.cuts.values())):
                panel.set(xticks=[], yticks=[])
                panel.text(0.5, 0.5, "one bin", ha="center", transform=panel.transAxes)
        figure.supxlabel("cut")
        figure.supylabel("value")
        figure.legend(*panel.get_legend_handles_labels(), loc="outside upper center", ncols=3)
        return saved(figure, file_format)
