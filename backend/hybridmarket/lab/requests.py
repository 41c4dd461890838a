"""Each kind of simulation as a program asks for it. A stored request is all that a replay needs, beside its data."""

from typing import Annotated, Literal

from pydantic import Field

from hybridmarket.engine import Preset
from hybridmarket.lab.ablation import REPEATS
from hybridmarket.lab.grid import MAX_GENERATIONS
from hybridmarket.lab.running.cost import MAX_CPU_HOURS
from hybridmarket.lab.simulated.traders import DEFAULT_ACCURACY, PAPER_TRADERS, Kind, Traders
from hybridmarket.schemas import Body, Cell, Name

Values = Annotated[list[float], Field(max_length=10_000)]
_CHANGES = "Changes to the market's settings, such as `liquidity`."


class TraderGroup(Body):
    kind: Kind
    share: float = Field(description="Of the head count under `paper`, and of the money under `balanced`.")
    accuracy: float = Field(DEFAULT_ACCURACY, description="How often a noisy trader is right.")

    def traders(self) -> Traders:
        return Traders(self.kind, self.share, self.accuracy)


class SweepGrid(Body):
    """A hyper-parameter that is left out keeps the paper's values."""

    liquidity: Values | None = None
    arrival_rate: Values | None = None
    cash: Values | None = None
    duration: Values | None = None
    generations: Values | None = None


class _Request(Body):
    name: Name | None = None
    seed: int = Field(0, ge=0, lt=2**32)


class _OnDataset(_Request):
    dataset_id: str
    max_cpu_hours: float = Field(MAX_CPU_HOURS, description="A job that is estimated to cost more is refused.")


class MarketRequest(_Request):
    kind: Literal["market"]
    model_id: str
    features: dict[str, Cell]
    truth: bool | float | str | None = Field(None, description="Yes or no, true or false, 1 or 0; an option; a number.")
    traders: list[TraderGroup] = Field([], max_length=100)
    settings: dict[str, Cell] = Field({}, description=_CHANGES)


class SweepRequest(_OnDataset):
    kind: Literal["sweep"]
    preset: Preset = "paper"
    grid: SweepGrid = SweepGrid()


class AblationRequest(_OnDataset):
    kind: Literal["ablation"]
    preset: Preset = "balanced"
    traders: list[TraderGroup] = Field(
        [TraderGroup.model_validate(group, from_attributes=True) for group in PAPER_TRADERS], max_length=100
    )
    repeats: int = REPEATS
    together: bool = Field(False, description="Open all the markets at once, so that no outcome helps with another.")
    generations: int = Field(5, ge=0, le=MAX_GENERATIONS)
    settings: dict[str, Cell] = Field({}, description=_CHANGES)


class BacktestRequest(_OnDataset):
    kind: Literal["backtest"]
    preset: Preset = "balanced"
    beliefs_id: str | None = Field(None, description="By default, the beliefs last uploaded for the dataset.")
    bots: bool = Field(True, description="Without bots, the dataset needs no features.")
    forecasts: list[str] = Field([], max_length=100, description="Columns that hold outside models' probabilities.")
    in_turn: bool = Field(False, description="Each item is resolved before the next row closes.")
    closes: str | None = Field(None, description="The column of the times at which items closed; needs `resolves`.")
    resolves: str | None = Field(None, description="The column of the times at which their outcomes became known.")
    repeats: int | None = Field(
        None, description="Draws of the folds to average; by default, up to 5 on a small table."
    )


class MarketChoice(Body):
    """One market behind a finished sweep, ablation or backtest."""

    row: int = Field(ge=0, description="Its place among the result's rows, from 0.")
    item_id: str | None = Field(None, description="By default, the first item that saw a trade.")


SimulationRequest = Annotated[
    MarketRequest | SweepRequest | AblationRequest | BacktestRequest, Field(discriminator="kind")
]
