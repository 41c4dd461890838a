"""How far people could move a price under a design, found by running its markets."""

import numpy as np
from sqlalchemy import Connection

from hybridmarket.bots.model import Model
from hybridmarket.engine import Bots, MarketSettings, Open, Pilot, Run, SetAutopilot, forecast, suggest
from hybridmarket.store.models import load_model
from hybridmarket.studies.admin_schemas import ArmReach
from hybridmarket.studies.design import Design
from hybridmarket.studies.launch import complete

BELIEF = 0.9
_CASES_TRIED = 40
# These two bound the work for any design; a larger crowd is run as if it had this size.
_MOST_PEOPLE = 500
_MOST_TURNS = 5_000


def reach(connection: Connection, design: Design) -> list[ArmReach]:
    design = complete(connection, design.model_copy(update={"simulated_people": 0, "seed": design.seed or 0}))
    model = load_model(connection, design.model_id) if design.model_id else None
    undecided = _undecided_bots(model, design.shared_settings()) if model else None
    crowd = max(1, design.expected_participants // max(1, len(design.arms_with_people)))
    if crowd > _MOST_PEOPLE:
        design = design.model_copy(update={"expected_participants": _MOST_PEOPLE * len(design.arms_with_people)})
        crowd = _MOST_PEOPLE
    reaches = []
    for arm in design.arms_with_people:
        spec = Open(design.market_settings(arm), 0, undecided if design.has_bots(arm) else None)
        start, one, everyone = (_closing_price(spec, people) for people in (0, 1, crowd))
        reaches.append(
            ArmReach(
                arm=design.arms[arm].name, belief=BELIEF, start=start, one_person=one, all_people=everyone, people=crowd
            )
        )
    return reaches


def _undecided_bots(model: Model, settings: MarketSettings) -> Bots:
    """The bots' view of the training row on which they come nearest to even odds."""
    bots = model.population.bots(model.encoder.inputs(model.cases.cells[:_CASES_TRIED]))
    distance = np.abs(forecast(settings, bots).probabilities - 0.5)
    return bots[int(np.argmin(np.nan_to_num(distance, nan=1)))]


def _closing_price(spec: Open, people: int) -> float:
    """Each person states the belief to their autopilot or, without one, trades it by hand throughout."""
    run = Run(spec)
    names = [f"person-{number}" for number in range(people)]
    if spec.settings.autopilot:
        for name in names:
            run.apply(SetAutopilot(name, Pilot(BELIEF)))
    elif names:
        turns = min(100, _MOST_TURNS // people)
        for turn in range(turns):
            run.advance(spec.settings.duration_us * turn // turns)
            for name in names:
                if order := suggest(run.market, name, BELIEF):
                    run.apply(order)
    run.finish()
    return run.market.price
