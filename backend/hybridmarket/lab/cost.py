"""What a simulation will cost, estimated before it starts, so that one too large is refused at once."""

from hybridmarket.bots.evolution import Evolution
from hybridmarket.engine import MarketSettings
from hybridmarket.errors import Refusal, TooLarge

MAX_CPU_HOURS = 4.0
MAX_TRADES_IN_A_MARKET = 1_000_000

# Seconds on one current x86 core. The estimates are good to a factor of about three.
_PER_BOT_AND_FEATURE = 1.5e-10
_PER_TRADE = 1e-7
_PER_KEPT_MARKET = 3e-4
_PER_SIMULATED_PERSON = 1.5e-5
_PER_ENSEMBLE_CELL = 2e-5
_PER_EVOLUTION = 1e-3

_ENSEMBLE_BOTS = 20
_ANSWERS_TO_A_TRADE = 5


def bot_count(preset: str, rows: int) -> int:
    return rows * Evolution().per_row if preset == "paper" else _ENSEMBLE_BOTS


def trades(settings: MarketSettings, bots: int, people: int = 0) -> float:
    """About how many trades one market sees."""
    turns = 1 + settings.visits
    if settings.instant_answers:
        return bots + people * turns * _ANSWERS_TO_A_TRADE
    # Only the bots near an item trade, and nobody can pay for more shares than their cash covers.
    return (min(bots, 10 + bots / 50) + people) * min(turns, 2 * settings.cash)


def training_seconds(preset: str, settings: MarketSettings, generations: int, rows: int, features: int) -> float:
    if preset != "paper":
        return 0.2 + rows * features * _PER_ENSEMBLE_CELL
    return _PER_EVOLUTION + generations * rows * forecast_seconds(settings, bot_count(preset, rows), features)


def forecast_seconds(settings: MarketSettings, bots: int, features: int) -> float:
    """One market of bots alone, in the compiled loop."""
    return bots * (features + 4) * _PER_BOT_AND_FEATURE + trades(settings, bots) * _PER_TRADE


def market_seconds(settings: MarketSettings, bots: int, people: int) -> float:
    """One market with people in it, whose ledger is kept."""
    expected = trades(settings, bots, people)
    if expected > MAX_TRADES_IN_A_MARKET:
        raise TooLarge(
            "too_many_trades",
            f"Each market would see about {expected:,.0f} trades; the limit is {MAX_TRADES_IN_A_MARKET:,}, "
            "so lower the arrival rate, the duration or the traders' share.",
        )
    return _PER_KEPT_MARKET + people * _PER_SIMULATED_PERSON + expected * _PER_TRADE * (1 + people / 100)


def check_cost(what: str, seconds: float, max_cpu_hours: float) -> None:
    if not max_cpu_hours > 0:
        raise Refusal("bad_limit", f"The limit on CPU hours must be above 0, not {max_cpu_hours:g}.")
    if seconds > max_cpu_hours * 3600:
        hours = seconds / 3600
        raise TooLarge(
            "too_costly",
            f"{what} would take about {f'{hours:,.0f}' if hours >= 10 else f'{hours:.2g}'} CPU hours and the limit "
            f"is {max_cpu_hours:g}; make it smaller, or raise the limit on CPU hours.",
        )
