"""One offline market: a model's bots on one item, with simulated people added."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hybridmarket.bots.encoding.encoder import names_by_place
from hybridmarket.bots.ensemble.scale import LIKELY_LEVELS
from hybridmarket.bots.explaining.explanation import Estimate
from hybridmarket.bots.files import load
from hybridmarket.bots.model import Model, model_of
from hybridmarket.bots.outcomes import Outcomes, Range
from hybridmarket.data.words import listing
from hybridmarket.engine import ENGINE_VERSION, MICROS, TRADER_KINDS, Market, MarketSettings, Run
from hybridmarket.errors import Refusal
from hybridmarket.lab.questions import YES_NO, Truth, as_truth, names_of
from hybridmarket.lab.running.cost import Population, market_seconds
from hybridmarket.lab.simulated.crowd import Crowd
from hybridmarket.lab.simulated.traders import Traders, TradersLike, as_groups


@dataclass(frozen=True, eq=False)
class Simulation:
    """A market that has run to its close. A price is that of YES, or among options or bins the highest."""

    opening_price: float
    final_price: float
    scored: bool
    """False if nobody traded, so that the price is nobody's opinion."""
    run: Run = field(repr=False)
    outcomes: Outcomes = field(default=YES_NO, repr=False)

    @classmethod
    def of(cls, run: Run, outcomes: Outcomes = YES_NO) -> "Simulation":
        market = run.market
        if outcomes.kind == "yes_no":
            return cls(market.opening_price, market.price, market.scored, run)
        return cls(float(Market(market.spec).prices.max()), float(market.prices.max()), market.scored, run, outcomes)

    @property
    def prices(self) -> pd.DataFrame:
        """The `opening` and `final` price of each outcome. A bin goes by its middle."""
        market = self.run.market
        return pd.DataFrame({"opening": Market(market.spec).prices, "final": market.prices}, names_of(self.outcomes))

    @property
    def estimate(self) -> Estimate | None:
        """Of a number, by the final prices."""
        if not isinstance(self.outcomes, Range):
            return None
        low, median, high = self.outcomes.quantiles(self.run.market.prices, LIKELY_LEVELS)
        return Estimate(low=low, median=median, high=high)

    @property
    def trades(self) -> pd.DataFrame:
        """One row a trade, in order. A sale has negative `shares` and `cost_micros`.

        Among options or bins, each is a trade of yes on its `option`, and `price` is that option's.
        """
        trades = self.run.trades
        traded = np.take(names_of(self.outcomes), trades["side"])
        return pd.DataFrame(
            {
                "seq": trades["seq"],
                "seconds": trades["at_us"] / MICROS,
                "trader_id": [self.run.market.trader_id(index) for index in trades["trader"].tolist()],
                "trader_kind": np.take(TRADER_KINDS, trades["kind"]),
                **({"side": traded} if self.outcomes.kind == "yes_no" else {"side": "yes", "option": traded}),
                "shares": trades["shares"],
                "cost_micros": trades["cost_micros"],
                "price": trades["price"],
            }
        )

    @property
    def traders(self) -> pd.DataFrame:
        """Everyone who traded: their stake, and the profit that each outcome would bring, in credits."""
        profits = [f"profit_if_{name}" for name in names_of(self.outcomes)]
        rows = [
            {"trader_id": name, "trades": position.trades, "stake": position.stake_micros / MICROS}
            | {
                column: (position.balance_micros(place) - position.stake_micros) / MICROS
                for place, column in enumerate(profits)
            }
            for name, position in self.run.market.positions()
            if position.trades
        ]
        columns = profits[::-1] if self.outcomes.kind == "yes_no" else profits
        return pd.DataFrame(rows, columns=["trader_id", "trades", "stake", *columns])


def simulate(
    model: Any,
    item: Mapping[str, Any] | pd.Series | pd.DataFrame | np.ndarray,
    truth: Truth | None = None,
    traders: TradersLike = (),
    *,
    seed: int = 0,
    **settings: Any,
) -> Simulation:
    """Run one market from its opening to its close.

    model: a trained `Model`, the path of a model file, or a fitted `MarketClassifier` or `MarketRegressor`.
    item: one row of features. An array has the columns that the estimator was fitted on, in their order.
    truth: the outcome, for the traders who know it: True or False, "yes" or "no", 1 or 0; an option; or a number.
    traders: who trades beside the bots, as `{"gt": 0.01, my_function: 0.1}`; see `Traders`.
    settings: changes to the model's `MarketSettings`, such as `liquidity=50`.

    >>> simulate("heart.model", {"age": 63, "chol": 233}, True, {"gt": 0.1}).final_price  # doctest: +SKIP
    """
    trained = load(model) if isinstance(model, str | Path) else model_of(model)
    plan = OneMarket(trained, _as_features(item, model, trained), truth, as_groups(traders), seed, settings)
    return plan.run()


class OneMarket:
    """A market that has been checked and costed, but not run."""

    def __init__(
        self,
        model: Model,
        features: dict[str, Any],
        truth: object,
        groups: tuple[Traders, ...],
        seed: int,
        changes: Mapping[str, Any],
    ) -> None:
        if any(group.kind == "turncoat" for group in groups):
            raise Refusal("bad_traders", "A turncoat changes sides between markets: in one market, use gt or gtinv.")
        self._features, self.truth, self._seed = features, as_truth(truth, model.outcomes), seed
        self._bots = model.bots([features])[0]
        self._crowd = Crowd(groups, _settings(model.settings, changes), self._bots.count, model.outcomes)
        self.settings = self._crowd.settings
        self.seconds = market_seconds(self.settings, Population.of(self._bots), len(self._crowd.people))
        Market(self._crowd.opening(self._bots, self.truth, seed, np.random.default_rng(seed)))

    def run(self) -> Simulation:
        return Simulation.of(
            self._crowd.trade(self._bots, self._features, self.truth, self._seed), self._crowd.outcomes
        )


def _settings(trained: MarketSettings, changes: Mapping[str, Any]) -> MarketSettings:
    """A new market runs under today's engine, even for a model whose file names an older one's depth and money."""
    changes = {"engine_version": ENGINE_VERSION, **changes}
    if changes["engine_version"] != trained.engine_version and trained.people_share is not None:
        trained = trained.replaced(liquidity=None, bot_stakes=None)
    return trained.changed(**changes)


def _as_features(item: Any, given: Any, model: Model) -> dict[str, Any]:
    if isinstance(item, pd.DataFrame) and len(item) == 1:
        item = item.iloc[0]
    if isinstance(item, Mapping | pd.Series):
        return {str(name): value for name, value in item.items()}
    # A model keeps its columns in an order of its own, so only an estimator knows that of a table with names.
    names = getattr(given, "feature_names_in_", names_by_place(getattr(given, "n_features_in_", np.size(item))))
    if isinstance(item, pd.DataFrame) or np.size(item) != len(names) or not set(model.features) <= set(names):
        raise Refusal("bad_item", f"An item is one row; give it as a dict of the features {listing(model.features)}.")
    return dict(zip(map(str, names), np.ravel(np.asarray(item, object)).tolist(), strict=True))
