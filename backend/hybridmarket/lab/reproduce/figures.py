"""Counterparts of the paper's Figures 2 to 10. The paper's side of each is drawn from the numbers that it prints."""

from dataclasses import dataclass
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from hybridmarket.lab.grid import PAPER_GRID
from hybridmarket.lab.reproduce import published
from hybridmarket.lab.reproduce.study import EXTREMES, Results
from hybridmarket.lab.reproduce.tables import TASKS, WORDS, by_condition, published_cells, published_falls

_WIDTH = 10
_FEW_POINTS = 5
_INK, _GREY, _TEAL, _RUST = "#22272e", "#8a8f98", "#0b7a75", "#b4491f"
_RAMP = ListedColormap(matplotlib.colormaps["viridis"](np.linspace(0, 0.92, 256))).with_extremes(bad="#eeece7")
_STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _GREY,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e6e1",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}


@dataclass(frozen=True, slots=True)
class Picture:
    title: str
    png: bytes


def figures_of(results: Results) -> dict[str, Picture]:
    """By the name of its file."""
    with matplotlib.rc_context(_STYLE):
        drawn = {
            "figure-2": _space(results, "iris"),
            "figure-3": _scatter(results, "iris", "cash"),
            "figure-4": _space(results, "heart"),
            "figure-5": _scatter(results, "heart", "liquidity"),
            "figure-6": _space(results, "replication"),
            "figure-7": _density(results.tasks["replication"].sweep),
            "figure-8": _scatter(results, "replication", "liquidity"),
            "figure-9": _with_traders(results, "gt", "GT"),
            "figure-10": _with_traders(results, "gtinv", "GTinv"),
            "empty-markets": _falls(results),
        }
        return {name: Picture(title, _png(figure)) for name, (title, figure) in drawn.items()}


def _png(figure: Figure) -> bytes:
    figure.savefig(file := BytesIO(), format="png", dpi=150)
    return file.getvalue()


def _space(results: Results, task: str) -> tuple[str, Figure]:
    figure, sweep = Figure((_WIDTH, 5.2)), results.tasks[task].sweep
    halves = (
        ("Paper: the settings whose scores it prints", published_cells(task), PAPER_GRID),
        ("Ours: every setting", sweep, {name: sweep[name].unique() for name in WORDS}),
    )
    for half, (title, cells, axes) in zip(figure.subfigures(2, 1, squeeze=False).ravel(), halves, strict=True):
        panels = half.subplots(1, len(axes["arrival_rate"]), sharey=True, squeeze=False)[0]
        low, high = _limits(cells["f1"], margin=0)
        for panel, rate in zip(panels, axes["arrival_rate"], strict=True):
            grid = cells[cells["arrival_rate"] == rate].pivot(index="liquidity", columns="cash", values="f1")
            grid = grid.reindex(index=axes["liquidity"], columns=axes["cash"]).astype(float)
            mesh = panel.pcolormesh(grid, cmap=_RAMP, vmin=low, vmax=high, edgecolors="white", linewidth=0.4)
            panel.set_xticks(np.arange(grid.shape[1]) + 0.5, [f"{value:g}" for value in grid.columns], fontsize=7)
            panel.set_yticks(np.arange(grid.shape[0]) + 0.5, [f"{value:g}" for value in grid.index], fontsize=7)
            panel.set_title(f"λ = {rate:g}", fontsize=9, loc="center")
            panel.set_xlabel("Cash", fontsize=8)
            panel.tick_params(length=0)
            panel.spines[:].set_visible(False)
        panels[0].set_ylabel("Liquidity", fontsize=8)
        half.suptitle(f"{title} (F1 {cells['f1'].min():.2f} to {cells['f1'].max():.2f})", x=0.005, ha="left")
        half.colorbar(mesh, ax=panels, label="F1", pad=0.015, aspect=14).outline.set_visible(False)
    return f"{TASKS[task]}: F1 across the three settings. Each row has its own colour scale", figure


def _limits(values: pd.Series, margin: float) -> tuple[float, float]:
    """A range that is never so narrow that it makes noise look like an effect."""
    low, high = np.nan_to_num([values.min(), values.max()])
    spare = max(margin * (high - low), (0.04 - (high - low)) / 2)
    over = max(0, high + spare - 1 - margin / 20)
    return low - spare - over, high + spare - over


def _pair(titles: tuple[str, str], *, sharey: bool = False) -> tuple[Figure, list[Axes]]:
    figure = Figure((_WIDTH, 3.7))
    panels = list(figure.subplots(1, 2, sharey=sharey))
    for panel, title in zip(panels, titles, strict=True):
        panel.set_title(title)
        panel.grid(axis="y")
    return figure, panels


def _scatter(results: Results, task: str, setting: str) -> tuple[str, Figure]:
    sweep, cells = results.tasks[task].sweep, published_cells(task)
    figure, (paper, ours) = _pair(("Paper: the settings whose scores it prints", "Ours: every setting"))
    values = sorted({*sweep[setting], *cells[setting]})
    colours = dict(zip(values, map(tuple, _RAMP(np.linspace(0, 1, len(values)))), strict=True))
    for panel, rows, alpha in ((paper, cells, 1), (ours, sweep.sample(frac=1, random_state=0), 0.65)):
        shades = [colours[value] for value in rows[setting]]
        panel.scatter(rows["accuracy"], rows["f1"], c=shades, s=34, alpha=alpha, edgecolors="white", linewidths=0.4)
        panel.set(xlabel="Accuracy", ylabel="F1")
    (left, right), (bottom, top) = _limits(sweep["accuracy"], 0.06), _limits(sweep["f1"], 0.06)
    ours.set(xlim=(left, right), ylim=(bottom, top))
    paper.add_patch(Rectangle((left, bottom), right - left, top - bottom, fill=False, edgecolor=_RUST, linestyle="--"))
    if len(piles := sweep.value_counts(["accuracy", "f1"]).reset_index()) <= _FEW_POINTS:
        for accuracy, f1, count in piles.itertuples(index=False):
            ours.annotate(
                f"{count} settings", (accuracy, f1), (-8, 0), textcoords="offset points", ha="right", va="center"
            )
    ours.locator_params(nbins=6)
    paper.autoscale_view()
    handles = [Line2D([], [], marker="o", linestyle="", color=colours[value], label=f"{value:g}") for value in values]
    figure.legend(handles=handles, title=WORDS[setting].capitalize(), loc="outside right center")
    return (
        f"{TASKS[task]}: F1 against accuracy, by {WORDS[setting]}. The dashed box marks the right panel’s range",
        figure,
    )


def _density(sweep: pd.DataFrame) -> tuple[str, Figure]:
    figure, panels = _pair(("F1", "Accuracy"), sharey=True)
    for panel, score in zip(panels, ("f1", "accuracy"), strict=True):
        paper = published.EXTREMES[score]
        panel.axvspan(paper.min(), paper.max(), color=_GREY, alpha=0.2, lw=0, label="Paper: range of its Table 6")
        panel.hist(sweep[score].dropna(), np.linspace(0, 1, 101).tolist(), color=_TEAL, label="Ours: every setting")
        panel.set_xlim(min(paper.min(), sweep[score].min()) - 0.05, max(paper.max(), sweep[score].max()) + 0.05)
    panels[0].set_ylabel("Settings")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return "Replication: how F1 and accuracy are spread over the settings", figure


def _with_traders(results: Results, kind: str, name: str) -> tuple[str, Figure]:
    figure, (paper, ours) = _pair(("Paper", "Ours"), sharey=True)
    shares = ["0.1%", "0.5%", "1%"]
    conditions, ticks = ["none", *(f"{kind} {share}" for share in shares)], ["none", *shares]
    for panel, f1 in ((paper, published.F1_WITH_TRADERS), (ours, by_condition(results, "f1"))):
        for place, row in enumerate(f1[conditions][:EXTREMES].to_numpy()):
            colour = _RAMP(place / (EXTREMES - 1))
            width = 3.4 - 0.6 * place  # Lines that coincide still show.
            panel.plot(ticks, row, "o-", ms=2 + 1.5 * width, lw=width, color=colour, label=f"Best setting {place + 1}")
        panel.set_xlabel(f"{name} traders, as a share of all traders")
    low, high = (by_condition(results, end)[conditions].iloc[0] for end in ("f1_low", "f1_high"))
    ours.fill_between(ticks, low, high, color=_RAMP(0.0), alpha=0.1, linewidth=0, label="95% interval of the first")
    paper.set_ylabel("F1")
    figure.legend(*ours.get_legend_handles_labels(), loc="outside right center")
    return f"Replication: F1 at the five best settings as {name} traders are added", figure


def _falls(results: Results) -> tuple[str, Figure]:
    sides = published_falls().mean(), results.falls.mean()
    titles = f"Paper: {sides[0]['empty']:.0%} of markets empty", f"Ours: {sides[1]['empty']:.0%} of markets empty"
    figure, panels = _pair(titles, sharey=True)
    bars = {
        "f1_alone": "Bots alone",
        "f1_empty_markets_only": "GTinv in the\nempty markets only",
        "f1_all_markets": "GTinv in\nall markets",
    }
    for panel, mean in zip(panels, sides, strict=True):
        drawn = panel.bar(list(bars.values()), mean[list(bars)], width=0.6, color=[_TEAL, "#dba287", _RUST])
        panel.bar_label(drawn, fmt="%.2f", padding=3, color=_INK)
    panels[0].set(ylabel="F1", ylim=(0, 1))
    return "Mean F1 over the ten settings, as 0.1% GTinv traders are let in", figure
