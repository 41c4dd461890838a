"""Writes the study's tables as CSV, its figures as PNG, and all of it as one HTML page that needs no other file."""

from base64 import b64encode
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from hybridmarket.lab.reproduce import published
from hybridmarket.lab.reproduce.figures import figures_of
from hybridmarket.lab.reproduce.findings import MATERIAL, Finding, findings_of
from hybridmarket.lab.reproduce.study import Results
from hybridmarket.lab.reproduce.tables import TASKS, VARIED, tables_of
from hybridmarket.lab.running.provenance import VERSION, data_hash
from hybridmarket.lab.running.saving import write_csv

_HEADINGS = {
    "f1": "F1",
    "bots_trading": "Bots",
    "f1_alone": "Bots alone",
    "f1_empty_markets_only": "Empty only",
    "f1_bots_markets_only": "Bots’ only",
    "f1_all_markets": "All",
}


def write_report(results: Results, folder: Path) -> list[Finding]:
    tables, figures, findings = tables_of(results), figures_of(results), findings_of(results)
    files = {name: table.flat for name, table in tables.items()}
    files |= {f"sweep-{name}": task.sweep for name, task in results.tasks.items()}
    files |= {"ablations": results.ablations, "best": _best(results), "findings": pd.DataFrame(findings)}
    for name, table in files.items():
        write_csv(folder / f"{name}.csv", table)
    for name, figure in figures.items():
        (folder / f"{name}.png").write_bytes(figure.png)

    pages = Environment(loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined)
    pages.filters |= {"base64": lambda png: b64encode(png).decode(), "heading": _heading, "cell": _cell}
    page = pages.get_template("report.html.jinja").render(
        results=results,
        tables=tables,
        figures=figures,
        findings=findings,
        published=published,
        task_names=TASKS,
        varied=VARIED,
        material=MATERIAL,
        version=VERSION,
        data_hash=data_hash,
    )
    (folder / "report.html").write_text(page, encoding="utf-8")
    return findings


def _best(results: Results) -> pd.DataFrame:
    scores = ["accuracy", "f1", "scored"]
    return pd.DataFrame(
        {"task": name}
        | task.best[VARIED + scores].to_dict()
        | {f"nested_{score}": getattr(task.unflattered, score) for score in scores}
        | {f"paper_{key}": value for key, value in published.BEST[name].items()}
        for name, task in results.tasks.items()
    )


def _heading(column: str) -> str:
    plain = column.replace("_", " ").capitalize().replace("Gt", "GT")
    return _HEADINGS.get(column, plain)


def _cell(value: float | str | None, column: str) -> str:
    if isinstance(value, str):
        return value.capitalize()
    if value is None or pd.isna(value):
        return "–"
    if column in ("scored", "empty"):
        return f"{value:.0%}"
    return f"{value:g}" if column in VARIED else f"{value:.1f}" if value > 1 else f"{value:.2f}"
