"""The numbers in a file of outcomes, whose column may also hold words for other items."""

from collections.abc import Mapping

import pandas as pd

from hybridmarket.bots.outcomes import Range
from hybridmarket.data.reading.cells import cell_refusal
from hybridmarket.data.reading.numerals import MARKS, read_number


def numbers_in(answers: pd.Series, ranges: Mapping[int, Range]) -> dict[int, float]:
    """By position, for the rows that have a range. The file has one decimal mark, and must show which."""
    read: dict[int, list[float | None]] = {}
    for row, bins in ranges.items():
        text = answers.iloc[row].removesuffix(bins.unit).strip() or answers.iloc[row]
        read[row] = [read_number(text, mark) for mark in MARKS]
        if read[row] == [None, None]:
            raise cell_refusal(answers, row, "bad_outcome", "is not a number")
    fitting = [mark for mark in range(len(MARKS)) if all(each[mark] is not None for each in read.values())]
    if not fitting:
        row = next(row for row, (with_point, _) in read.items() if with_point is None)
        raise cell_refusal(answers, row, "bad_outcome", "has a decimal comma, and other rows a decimal point")
    if len(fitting) > 1:
        # Three decimals after a point are common. After a comma they could as well be thousands.
        for row, (with_point, with_comma) in read.items():
            within = [ranges[row].min <= (number or 0) <= ranges[row].max for number in (with_point, with_comma)]
            if (
                with_point != with_comma
                and within != [True, False]
                and ("," in answers.iloc[row] or within[1] > within[0])
            ):
                problem = f"could be {with_point:g} or {with_comma:g}; write it with no mark between thousands"
                raise cell_refusal(answers, row, "bad_outcome", problem)
    return {row: each[fitting[0]] or 0.0 for row, each in read.items()}
