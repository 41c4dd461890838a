"""Files of people's recorded probabilities, or of their estimates of a number."""

from pathlib import Path

import numpy as np
import pandas as pd

from hybridmarket.data.columns.features import as_feature
from hybridmarket.data.columns.labels import LabelKind
from hybridmarket.data.reading.cells import Cells, cell_refusal
from hybridmarket.data.reading.reader import read_table
from hybridmarket.data.words import find_column, name_key, value_key


def read_beliefs(source: bytes | Path, id_column: str, encoding: str | None = None) -> pd.DataFrame:
    """The columns `item_id`, `person_id` and `probability`, from a file with the items' id column.

    `price_seen` (empty for a private belief) and `option` are kept too, where the file has them. For a number,
    `estimate` takes the place of `probability`, and `low` and `high` may give each person's likely range.
    """
    return beliefs_of(read_table(source, text=[id_column, "person_id"], encoding=encoding), id_column)


def beliefs_of(frame: pd.DataFrame, id_column: str) -> pd.DataFrame:
    """Rows without a probability are dropped, and a person's last word on an item, or on an option of it, stands.

    Each row without a person is taken to be from someone who appears nowhere else.
    """
    optional = {name_key(name): frame[name] for name in frame.columns}
    is_number = "estimate" in optional and "probability" not in optional
    items, people = (frame[find_column(frame.columns, name)] for name in (id_column, "person_id"))
    strangers = np.char.add("(unnamed) ", np.arange(len(frame)).astype(str))
    beliefs = pd.DataFrame({"item_id": items, "person_id": people.where(people.notna(), strangers)})
    if is_number:
        beliefs = beliefs.assign(**_estimates(optional))
    else:
        beliefs["probability"] = as_probabilities(frame[find_column(frame.columns, "probability")])
    given = beliefs["estimate" if is_number else "probability"].notna()
    _require(items, given, "missing_id", "needs an id")
    if (seen := optional.get(name_key("price_seen"))) is not None and not is_number:
        beliefs["price_seen"] = as_probabilities(seen)
    if (options := optional.get("option")) is not None and options.notna().any() and not is_number:
        _require(options, given, "missing_option", "needs an option, as other rows have")
        beliefs["option"] = Cells(options, places=True).text(value_key)
    subject = [name for name in ("item_id", "person_id", "option") if name in beliefs]
    beliefs = beliefs[given].drop_duplicates(subject, keep="last").reset_index(drop=True)
    counts = {
        f"Rows left out for having no {'estimate' if is_number else 'probability'}": (~given).sum(),
        "Rows with no person_id, each taken to be from another person": (given & people.isna()).sum(),
    }
    notes = [f"{what}: {count:,}." for what, count in counts.items() if count]
    beliefs.attrs = frame.attrs | {"notes": [*frame.attrs.get("notes", []), *notes]}
    return beliefs


def kind_of_beliefs(beliefs: pd.DataFrame) -> LabelKind:
    return "number" if "estimate" in beliefs else "options" if "option" in beliefs else "yes_no"


def _estimates(columns: dict[str, pd.Series]) -> dict[str, pd.Series]:
    found: dict[str, pd.Series] = {
        name: as_feature(columns[name], "number") for name in ("estimate", "low", "high") if name in columns
    }
    for name, sign, side in (("low", 1, "above"), ("high", -1, "below")):
        if name in found and (wrong := sign * (found[name] - found["estimate"]) > 0).any():
            raise cell_refusal(columns[name], int(wrong.argmax()), "bad_range", f"is {side} the estimate")
    return found


def as_probabilities(column: pd.Series) -> pd.Series:
    """Numbers from 0 to 1, with NaN for an empty cell."""
    probabilities = as_feature(column, "number")
    outside = (probabilities < 0) | (probabilities > 1)
    if outside.any():
        problem = "is not a probability; write it from 0 to 1, or with a percent sign"
        raise cell_refusal(column, int(outside.argmax()), "bad_probability", problem)
    return probabilities


def _require(column: pd.Series, rows: pd.Series, code: str, problem: str) -> None:
    if (empty := column.isna() & rows).any():
        raise cell_refusal(column, int(empty.argmax()), code, problem)
