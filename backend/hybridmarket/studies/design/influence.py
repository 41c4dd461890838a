"""How far people could move a price under a design, found by running its markets."""

from dataclasses import replace
from statistics import fmean

import numpy as np
from sqlalchemy import Connection

from hybridmarket.bots.model import Model
from hybridmarket.engine import Bots, MarketSettings, Open, Run, bots_prices, suggest
from hybridmarket.models.stored import load_model
from hybridmarket.studies.design.launch import complete
from hybridmarket.studies.design.requests import ArmInfluence
from hybridmarket.studies.design.schemas import Design

BELIEF = 0.9
_CASES_TRIED = 40
_TURNS = 20
_SEEDS = 20
# Bounds the work for any design: a larger crowd is run as if it had this size, and large ones get fewer seeds.
_MOST_PEOPLE = 500
# For language models, and a model of options or of a number: bots that are split on whether one outcome comes true.
_EVEN_BOTS = Bots.kelly(np.linspace(0.4, 0.6, 5), np.ones(5))


def influence(connection: Connection, design: Design) -> list[ArmInfluence]:
    design = complete(connection, design.model_copy(update={"simulated_people": 0, "seed": design.seed or 0}))
    model = load_model(connection, design.model_id) if design.model_id else None
    undecided = _undecided_bots(model, design.shared_settings()) if model and model.outcomes.kind == "yes_no" else None
    if (model or design.language_models) and undecided is None:
        undecided = _EVEN_BOTS
    crowd = max(1, int(design.people_per_market))
    if crowd > _MOST_PEOPLE:
        design = design.model_copy(update={"expected_participants": _MOST_PEOPLE * len(design.arms_with_people)})
        crowd = _MOST_PEOPLE
    found = []
    for arm in design.arms_with_people:
        spec = Open(design.market_settings(arm), 0, undecided if design.arms[arm].bots else None)
        start, one, everyone = (_mean_price(spec, people) for people in (0, 1, crowd))
        found.append(
            ArmInfluence(
                arm=design.arms[arm].name, belief=BELIEF, start=start, one_person=one, all_people=everyone, people=crowd
            )
        )
    return found


def _undecided_bots(model: Model, settings: MarketSettings) -> Bots:
    """The bots' view of the training row on which they come nearest to even odds."""
    cells = model.cases.cells[:_CASES_TRIED] if model.cases else model.profile.typical
    bots = model.population.bots(model.inputs(cells))
    distance = np.abs(bots_prices(settings, bots) - 0.5)
    return bots[int(np.argmin(np.nan_to_num(distance, nan=1)))]


def _mean_price(spec: Open, people: int) -> float:
    """Bots that visit at random can move a price by more than one person does, so those runs are repeated."""
    settled = spec.settings.instant_answers and (spec.bots is None or spec.bots.rule == "kelly")
    seeds = 1 if settled else min(_SEEDS, _MOST_PEOPLE // max(people, 1))
    return fmean(_closing_price(replace(spec, seed=seed), people) for seed in range(seeds))


def _closing_price(spec: Open, people: int) -> float:
    """Each person trades the belief once or, a share at a time, throughout."""
    run, turns = Run(spec), _TURNS if spec.settings.one_share else 1
    for turn in range(turns):
        run.advance(spec.settings.duration_us * turn // turns)
        for number in range(people):
            if order := suggest(run.market, f"person-{number}", BELIEF):
                run.apply(order)
    run.finish()
    return run.market.price
