"""A trained population of bots, with all that it needs to forecast new items."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.cores import all_cores
from hybridmarket.bots.ellipsoids.population import Ellipsoids
from hybridmarket.bots.encoding.encoder import Encoded, Encoder, Items
from hybridmarket.bots.ensemble.population import Ensemble, NumberEnsemble
from hybridmarket.bots.ensemble.scale import LIKELY_LEVELS
from hybridmarket.bots.explaining.cases import Cases
from hybridmarket.bots.explaining.doubt import doubt, number_doubt
from hybridmarket.bots.explaining.likeness import Likeness
from hybridmarket.bots.explaining.profile import Profile
from hybridmarket.bots.fingerprints import Fingerprints
from hybridmarket.bots.outcomes import Outcomes, Range, YesNo
from hybridmarket.bots.progress import Progress, gather
from hybridmarket.bots.text.readings import Reading
from hybridmarket.bots.text.sentences import SentenceReader
from hybridmarket.data import conform
from hybridmarket.data.columns.features import match_columns, with_columns
from hybridmarket.data.words import listing, name_key
from hybridmarket.engine import Bots, MarketSettings, Preset, bots_prices
from hybridmarket.errors import Refusal

_NUMBERS_AT_ONCE = 2**19
_ITEMS_AT_ONCE = 4160
"""Not a power of two, at which an item's inputs would compete for one place in the processor's cache."""
_TEXTS_AT_ONCE = 20_000
_MEAN_NODES, _MEAN_WEIGHTS = np.polynomial.legendre.leggauss(24)


@dataclass(frozen=True, eq=False)
class Model:
    settings: MarketSettings
    encoder: Encoder
    population: Ensemble | Ellipsoids
    profile: Profile
    cases: Cases | None
    """None in a model from a file that was saved without its training rows, and in one of text alone."""
    rows: int
    """How many rows it was trained on."""
    seed: int
    outcomes: Outcomes = YesNo()  # noqa: RUF009
    readings: Sequence[Reading] = ()
    fingerprints: Fingerprints | None = None
    """None where most of its rows have twins, and in a model from an early file without training rows."""
    has_skill: bool | None = None
    """Whether it beat guessing out of fold. That is known only of an ensemble that has just been trained."""

    @property
    def preset(self) -> Preset:
        return "balanced" if isinstance(self.population, Ensemble) else "paper"

    @property
    def features(self) -> list[str]:
        return [column.name for column in self.encoder.columns] + self.texts

    @property
    def texts(self) -> list[str]:
        """The features that are read as free text."""
        return list(dict.fromkeys(reading.column for reading in self.readings))

    @property
    def sentence_encoder(self) -> str | None:
        """The name or folder of the one that it reads with."""
        readers = (each.reader for each in self.readings)
        return next((reader.encoder.source for reader in readers if isinstance(reader, SentenceReader)), None)

    @property
    def money(self) -> dict[str, float]:
        """Each species' share of the bots' money."""
        if isinstance(self.population, Ellipsoids):
            return {"ellipsoids": 1.0}
        return {species.name: species.money for species in self.population.species}

    @cached_property
    def likeness(self) -> Likeness | None:
        return Likeness(self.encoder, self.cases) if self.cases else None

    def bots(self, items: Items) -> Bots:
        """What the bots think of each item: a batch, from which markets open."""
        return self.population.bots(self.inputs(self.cells(items)))

    def predict(self, items: Items | Encoded, progress: Progress | None = None) -> Floats:
        """The prices of each item's market, with only bots in it. NaN where none traded.

        For yes or no the shape is (items,), and the price that of yes. Otherwise it is (items, options or bins).
        """
        cells = self.cells(items)
        return self.in_blocks(lambda inputs: self.prices(self.population.bots(inputs)), cells, progress)

    def quantiles(self, items: Items | Encoded, levels: ArrayLike, progress: Progress | None = None) -> Floats:
        """Shape (items, levels), for a number. They are those of a market with endlessly many bins."""
        population, wanted = self._number_ensemble(), np.asarray(levels, float)
        if wanted.ndim != 1 or not ((wanted > 0) & (wanted < 1)).all():
            raise Refusal("bad_levels", "Levels are a list of numbers between 0 and 1, such as [0.05, 0.5, 0.95].")
        cells = self.cells(items)
        return self.in_blocks(lambda inputs: population.quantiles(inputs, wanted), cells, progress)

    def prices_and_likely(self, items: Items) -> tuple[Floats, Floats]:
        """For a number: `predict`, and the quantiles at `LIKELY_LEVELS`, with each bot asked only once."""
        population, levels = self._number_ensemble(), np.asarray(LIKELY_LEVELS, float)

        def judge(inputs: Floats) -> Floats:
            curves = population.curves(inputs)
            prices = self.prices(population.holding(population.beliefs_of(*curves)))
            return np.hstack([prices, population.quantiles_of(*curves, levels)])

        prices, likely = np.hsplit(self.in_blocks(judge, self.cells(items)), [self.outcome_count])
        return prices, likely

    def mean(self, items: Items | Encoded) -> Floats:
        """Shape (items,), for a number."""
        return self.mean_and_quantiles(items, [])[0]

    def mean_and_quantiles(
        self, items: Items | Encoded, levels: ArrayLike, progress: Progress | None = None
    ) -> tuple[Floats, Floats]:
        """Both, for the cost of one."""
        nodes, wanted = np.hsplit(
            self.quantiles(items, np.append((_MEAN_NODES + 1) / 2, levels), progress), [len(_MEAN_NODES)]
        )
        return nodes @ _MEAN_WEIGHTS / 2, wanted

    def doubt(self, items: Items | Encoded) -> Floats:
        """From 0 to 1: the items with most doubt are those to send to people."""
        if isinstance(self.population, NumberEnsemble):
            return self.doubt_of(self.quantiles(items, LIKELY_LEVELS))
        return doubt(self.predict(items))

    def doubt_of(self, likely: Floats) -> Floats:
        """A number's doubt, from its quantiles at `LIKELY_LEVELS`."""
        return number_doubt(likely, self._number_ensemble().scale)

    def was_trained_on(self, items: Items) -> np.ndarray:
        """Whether each item is known to be one of the training rows. See `knows_its_rows`."""
        table = self.table(items)
        if self.fingerprints is None:
            return np.zeros(len(table), bool)
        return self.fingerprints.match(self.encoder.cells(table), conform(table, dict.fromkeys(self.texts, "text")))

    @property
    def knows_its_rows(self) -> bool:
        """Whether `was_trained_on` recognises every one."""
        return self.fingerprints is not None and len(self.fingerprints.hashes) == self.rows

    def over(self, bins: Range) -> Self:
        """The same bots, forecasting their number in other bins."""
        return replace(self, outcomes=bins, population=replace(self._number_ensemble(), edges=bins.edges[1:-1]))

    def with_sentence_encoder(self, source: str | Path) -> Self:
        """The same bots, with their sentence encoder found in another place."""
        readings = [
            replace(each, reader=replace(each.reader, encoder=each.reader.encoder.moved_to(source)))
            if isinstance(each.reader, SentenceReader)
            else each
            for each in self.readings
        ]
        return replace(self, readings=readings)

    def table(self, items: Items) -> pd.DataFrame:
        """`items` as a table with all the model's columns. Beside other columns, free text may be absent."""
        if isinstance(items, pd.DataFrame) and self.encoder.columns and (lacking := self._lacking_texts(items)):
            items = with_columns(items, dict.fromkeys(lacking))
        return match_columns(items, self.features)[0]

    def conform(self, items: Items) -> pd.DataFrame:
        """The model's columns of `items`, with free text as it was written."""
        return conform(self.table(items), self.encoder.kinds | dict.fromkeys(self.texts, "text"))

    def notes_on(self, table: pd.DataFrame) -> list[str]:
        """What a user should know about forecasts of this table."""
        lacking = self._lacking_texts(table) if self.encoder.columns else []
        return [f"The table lacks text that the bots would read, so they know less: {listing(lacking)}."] * bool(
            lacking
        )

    def notes_on_training(self, features: pd.DataFrame) -> list[str]:
        """What a user who gave it these features to learn from should know."""
        unread = [name for name in features.columns if name not in self.features]
        return [f"The text in {listing(unread)} adds nothing, so the bots do not read it."] if unread else []

    def cells(self, items: Items | Encoded) -> Floats:
        """The encoder's cells, and after them the readings' inputs."""
        if isinstance(items, Encoded):
            return items.cells
        if not self.readings:
            return self.encoder.cells(items)
        table = self.table(items)
        cells, features = self.encoder.cells(table), conform(table, dict.fromkeys(self.texts, "text"))
        blocks = [features[first : first + _TEXTS_AT_ONCE] for first in range(0, len(features) or 1, _TEXTS_AT_ONCE)]
        return np.hstack([cells, *(np.vstack(list(map(each.inputs, blocks))) for each in self.readings)])

    def inputs(self, cells: Floats) -> Floats:
        """What the bots see. Where `cells` holds the encoder's alone, the texts say nothing either way."""
        own, read = cells[:, : len(self.encoder.columns)], cells[:, len(self.encoder.columns) :]
        inputs = self.encoder.inputs(own)
        if not self.readings:
            return inputs
        return np.hstack([inputs, read if read.size else np.zeros((len(own), self.width - inputs.shape[1]))])

    @property
    def width(self) -> int:
        """How many inputs the bots see."""
        return len(self.encoder.owners) + sum(reading.width for reading in self.readings)

    def prices(self, bots: Bots) -> Floats:
        return bots_prices(self.settings, bots, self.seed)

    def in_blocks(self, judge: Callable[[Floats], Floats], cells: Floats, progress: Progress | None = None) -> Floats:
        """What `judge` makes of the inputs of each row of `cells`, in bounded memory."""
        beliefs = self.population.count * self.outcome_count
        size = min(max(_NUMBERS_AT_ONCE // (beliefs + self.width), 1), _ITEMS_AT_ONCE)

        def judge_block(first: int) -> Floats:
            return judge(self.inputs(cells[first : first + size]))

        if len(cells) <= size:
            return judge_block(0)
        firsts = range(0, len(cells), size)
        with all_cores() as pool:
            return np.concatenate(gather(pool.map(judge_block, firsts), len(firsts), progress))

    @property
    def outcome_count(self) -> int:
        """How many probabilities make up one belief."""
        return 1 if self.outcomes.kind == "yes_no" else self.outcomes.count

    def _lacking_texts(self, table: pd.DataFrame) -> list[str]:
        return [name for name in self.texts if name_key(name) not in map(name_key, table.columns)]

    def _number_ensemble(self) -> NumberEnsemble:
        if not isinstance(self.population, NumberEnsemble):
            raise Refusal("needs_number", "This model forecasts no number, so it has no quantiles, mean or bins.")
        return self.population


def model_of(trained: object) -> Model:
    """A model itself, or the one inside a fitted estimator."""
    model = getattr(trained, "model_", trained)
    if not isinstance(model, Model):
        raise Refusal("bad_model", f"Give a trained model or a fitted estimator, not this {type(trained).__name__}.")
    return model
