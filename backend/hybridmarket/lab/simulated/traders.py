"""Groups of simulated people, as a researcher describes them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, get_args

from hybridmarket.errors import Refusal

Kind = Literal["gt", "gtinv", "random", "noisy", "turncoat"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Strategy = Callable[..., Any]
"""A researcher's own trader: see `hybridmarket.lab.simulated.strategies`."""

DEFAULT_SHARE = 0.1
DEFAULT_ACCURACY = 0.7


@dataclass(frozen=True, slots=True)
class Traders:
    """Simulated people of one kind.

    `gt` always buys the true outcome, `gtinv` a false one and `random` any. A `noisy` person picks one outcome of
    each market, the true one with probability `accuracy`. A `turncoat` is `gt` for the first half of the markets
    and `gtinv` for the rest. `share` is their part of all the traders under `paper`, and of all the money under
    `balanced`.
    """

    kind: Kind | Strategy
    share: float = DEFAULT_SHARE
    accuracy: float = DEFAULT_ACCURACY

    def __post_init__(self) -> None:
        if not callable(self.kind) and self.kind not in KINDS:
            raise Refusal("bad_traders", f"The kinds of trader are {', '.join(KINDS)}, not {self.kind!r}.")
        if not 0 < self.share < 1:
            raise Refusal(
                "bad_traders", f"A share must be above 0 and below 1, such as 0.01 for 1%, not {self.share:g}."
            )
        if not 0 <= self.accuracy <= 1:
            raise Refusal("bad_traders", f"An accuracy must be between 0 and 1, not {self.accuracy:g}.")

    @property
    def name(self) -> str:
        if callable(self.kind):
            return getattr(self.kind, "__name__", "own").strip("<>")
        unusual = self.kind == "noisy" and self.accuracy != DEFAULT_ACCURACY
        return f"noisy({self.accuracy:g})" if unusual else self.kind


PAPER_TRADERS = (
    *(Traders("gt", share) for share in (0.001, 0.005, 0.01)),
    *(Traders("gtinv", share) for share in (0.001, 0.005, 0.01)),
    *(Traders("random", share) for share in (0.01, 0.05, 0.1, 0.5)),
)

TradersLike = str | Strategy | Traders | Mapping[Any, float] | Iterable[Any]


def as_groups(traders: TradersLike) -> tuple[Traders, ...]:
    """Takes `"gt:0.01,noisy:0.5:0.8"`, a function, `{kind: share}`, or a list of those or of `(kind, share)`."""
    if isinstance(traders, Traders):
        return (traders,)
    if isinstance(traders, str):
        return tuple(_parse(part.strip()) for part in traders.split(",") if part.strip())
    if callable(traders):
        return (Traders(traders),)
    if isinstance(traders, Mapping):
        return (Traders(**traders),) if "kind" in traders else as_groups(list(traders.items()))
    if not isinstance(traders, Iterable):
        raise Refusal("bad_traders", f"Give traders as {{kind: share}}, such as {{'gt': 0.01}}, not {traders!r}.")
    if _is_pair(traders):
        return (Traders(*traders),)
    return tuple(group for part in traders for group in as_groups(part))


def _is_pair(traders: Iterable[Any]) -> bool:
    return isinstance(traders, tuple | list) and len(traders) in (2, 3) and isinstance(traders[1], Real)


def _parse(text: str) -> Traders:
    kind, *numbers = text.lower().split(":")
    try:
        values = [float(number[:-1]) / 100 if number.endswith("%") else float(number) for number in numbers]
    except ValueError:
        values = []
    if len(values) != len(numbers) or len(values) > 1 + (kind == "noisy"):
        raise Refusal("bad_traders", f"Write traders as KIND:SHARE, such as gt:0.01 or noisy:0.5:0.8, not {text!r}.")
    return Traders(kind.strip(), *values)  # type: ignore[arg-type]
