"""The demo's study: is this handwritten digit odd?

The bots learn from a few dozen digits and get only numbers, while people see the picture, so a newcomer
really knows something that the bots do not. Each round also has a question with options and one about a number.
"""

import logging
import threading
from contextlib import AbstractContextManager
from string import ascii_uppercase
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sqlalchemy import Connection, func, select

from hybridmarket import data
from hybridmarket.bots.explaining.doubt import doubt
from hybridmarket.demo.digits import PIXELS, TRAINING_ROWS, digit_picture, legible, train
from hybridmarket.demo.dots import DOTS, GRID, dots_picture, from_a_strip
from hybridmarket.errors import Refusal
from hybridmarket.jobs.polling import beside
from hybridmarket.live.exchange import Exchange
from hybridmarket.live.ledger.relations import markets
from hybridmarket.models import stored as models
from hybridmarket.models.candidates import load_items
from hybridmarket.models.training_rows import training_table
from hybridmarket.schemas import Cell
from hybridmarket.store.tables.studies import studies
from hybridmarket.studies.design.launch import create_study
from hybridmarket.studies.design.requests import NewStudy
from hybridmarket.studies.design.schemas import Shows
from hybridmarket.studies.items.adding import add_items
from hybridmarket.studies.items.pictures import add_picture
from hybridmarket.studies.items.schemas import NewItem
from hybridmarket.studies.running.control import close_study, open_study
from hybridmarket.studies.study import Study, load_study

log = logging.getLogger(__name__)

NAME = "Odd or even?"
MAX_MARKETS = 30_000  # A study's forecasts keep all its closed markets in memory.
MARKETS_PER_ROUND = 5
ROUND_SECONDS = 60
SIMULATED_PEOPLE = 3
_DESCRIPTION = (
    f"The bots learned from only {TRAINING_ROWS} digits, and are not sure of this one. "
    "You can simply read it, so tell them."
)


class Demo:
    """Takes up the study that an earlier run left open, or starts one."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._database = exchange.database
        self._random = np.random.default_rng()
        with self._database.read() as connection:
            unfinished = map(Study.of, connection.execute(select(studies).where(studies.c.closed_at.is_(None))))
            earlier = next((study for study in unfinished if _is_demo(study)), None)
        self._model_id = (earlier and earlier.model_id) or train(self._database)
        with self._database.read() as connection:
            unseen = legible(load_items(connection, self._model_id))
            doubts = doubt(models.load_model(connection, self._model_id).predict(unseen.frame))
            taught, seen = training_table(connection, self._model_id)
        self._reader = LogisticRegression().fit(taught.frame[PIXELS][seen].to_numpy() / 16, taught.frame["digit"][seen])
        self._digits = unseen.take(doubts >= np.quantile(doubts, 0.8))
        self.study = earlier or self._create_study()
        self.top_up()
        open_study(exchange, self.study.id)

    def top_up(self) -> None:
        """Keep two rounds waiting. A study that has filled up, after some ten days, gives way to a new one."""
        counts = select(func.count(), func.count().filter(markets.c.status == "pending"))
        with self._database.read() as connection:
            total, waiting = connection.execute(counts.where(markets.c.study_id == self.study.id)).one()
        wanted = 2 * MARKETS_PER_ROUND
        if waiting >= wanted:
            return
        if total + wanted > MAX_MARKETS:
            close_study(self._exchange, self.study.id)
            self.study = self._create_study()
            open_study(self._exchange, self.study.id)
        add_items(self._exchange, self.study.id, self._draw(wanted, first=total + 1))

    def kept_going(self) -> AbstractContextManager[None]:
        def keep_topping_up(stopping: threading.Event) -> None:
            while not stopping.wait(ROUND_SECONDS / 6):
                try:
                    self.top_up()
                except Refusal:
                    return  # An admin has closed or deleted the study.
                except Exception:
                    log.exception("demo not topped up")

        return beside("demo", keep_topping_up)

    def _create_study(self) -> Study:
        wanted = NewStudy(
            name=NAME,
            model_id=self._model_id,
            duration_seconds=ROUND_SECONDS,
            items_per_round=MARKETS_PER_ROUND,
            simulated_people=SIMULATED_PEOPLE,
            # Sized so that a newcomer's one trade visibly moves the price.
            simulated_stakes=0.2,
            expected_participants=2,
            shows=Shows(features=False),
            resolve_at_close=True,
            ongoing=True,
            open_link=True,
        )
        study_id = create_study(self._exchange, wanted).id
        with self._database.read() as connection:
            return load_study(connection, study_id)

    def _draw(self, count: int, first: int) -> list[NewItem]:
        digits = self._digits.take(self._random.choice(len(self._digits), count, replace=False))
        with self._database.write() as connection:
            return [
                self._item(connection, first + place, features, int(digit))
                for place, (features, digit) in enumerate(
                    zip(data.records(digits.frame[PIXELS]), digits.frame["digit"], strict=True)
                )
            ]

    def _item(self, connection: Connection, number: int, features: dict[str, Cell], digit: int) -> NewItem:
        """A round ends with the two other kinds, which a study from version 0.1.0 cannot ask."""
        name, ink = _letters(number), np.array([features[pixel] for pixel in PIXELS], float)
        left_in_round = -number % MARKETS_PER_ROUND if self.study.engine_version > 1 else None
        asked: dict[str, Any]
        if left_in_round == 0:
            dots = int(self._random.integers(25, 125))
            cells = self._random.choice(GRID**2, dots, replace=False)
            picture = dots_picture(cells, self._random)
            asked = {"question": f"How many dots are in picture {name}?", "range": DOTS, "label": dots}
            asked["description"] = "There is no time to count. Give your best guess, and a range that you trust."
            asked |= from_a_strip(cells)
        elif left_in_round == 1:
            picture, asked = digit_picture(ink), {"question": f"Which digit is {name}?", "options": list("0123456789")}
            [read] = self._reader.predict_proba([ink / 16]).tolist()
            asked |= {"label": str(digit), "description": _DESCRIPTION}
            asked["forecasts"] = {"Digit reader": dict(zip(map(str, self._reader.classes_), read, strict=True))}
        else:
            picture, asked = digit_picture(ink), {"question": f"Is digit {name} odd?", "features": features}
            asked |= {"label": digit % 2 == 1, "description": _DESCRIPTION}
        return NewItem(item_id=number, picture_id=add_picture(connection, picture), **asked)


def _is_demo(study: Study) -> bool:
    return study.design.name == NAME and study.design.ongoing and study.design.open_link


def _letters(number: int) -> str:
    """A for 1, AA for 27. A numeral in the question would be taken for the digit."""
    return _letters((number - 1) // 26) + ascii_uppercase[(number - 1) % 26] if number else ""
