"""The whole Heart sweep against a plain compiled loop that visits every arrival: `python -m benchmarks.sweep`.

The loop is timed on a seeded sample of the sweep's own markets and scaled to all of its arrivals. It is given
each bot's distance to the item for free, and is not charged for breeding.
"""

import argparse
import math
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
import pandas as pd
from numba import njit

from hybridmarket.data import Dataset, load_dataset
from hybridmarket.engine import forecast
from hybridmarket.lab.grid import evolution_of
from hybridmarket.lab.running.workers import Workers
from hybridmarket.lab.sweep import Sweep, ranked, sweep

SAMPLED_SETTINGS = 40


@njit
def every_arrival(psi, sides, slopes, liquidity, rate, cash, duration, random):
    """One market by the paper's formulas. Gives its closing price and the number of arrivals."""
    beta, bots = 1 / liquidity, len(psi)
    q, banks, opening = np.zeros(2), np.full(bots, cash), random.permutation(bots)
    time, arrivals = 0.0, 0
    while True:
        if arrivals < bots:
            bot = opening[arrivals]
        else:
            time += random.exponential(1 / (rate * bots))
            bot = int(random.random() * bots)
        weights = math.exp(beta * q[0]), math.exp(beta * q[1])
        price = weights[1] / (weights[0] + weights[1])
        if time > duration:
            return price, arrivals
        arrivals += 1
        side = int(sides[bot])
        cost = math.log((math.exp(beta * (q[side] + 1)) + weights[1 - side]) / (weights[0] + weights[1])) / beta
        value = 1 / (1 + math.exp(-(psi[bot] + slopes[bot] * (price - 0.5))))
        if value > cost and banks[bot] > cost:
            banks[bot] -= cost
            q[side] += 1


def baseline(heart: Dataset) -> tuple[float, float, float]:
    """Seconds an arrival, the sweep's arrivals, and the mean gap between the loop's prices and the engine's."""
    plan, random = Sweep(heart, {}), np.random.default_rng(0)
    folds = plan.folds(Workers()).folds
    seconds, arrivals, gaps = 0.0, 0, []
    for place in random.choice(len(plan.settings), SAMPLED_SETTINGS, replace=False):
        setting = plan.settings[place]
        _, bots = next(folds[place % len(folds)].bots(setting.market(), setting.generations))
        rules = (bots.sides, bots.slopes, *map(float, setting[:4]), random)
        every_arrival(bots.values[0], *rules)
        start = process_time()
        prices, counts = np.array([every_arrival(psi, *rules) for psi in bots.values]).T
        seconds, arrivals = seconds + process_time() - start, arrivals + counts.sum()
        gaps.append(np.abs(prices - forecast(setting.market(), bots).prices).mean())
    total, per_row = 0.0, evolution_of(5).per_row
    for setting in plan.settings:
        for held_out in map(len, plan.rows):
            rows = len(heart) - held_out
            seats = setting.generations * rows * (rows - 1) * per_row + held_out * rows * per_row
            total += seats * (1 + setting.arrival_rate * setting.duration)
    return seconds / arrivals, total, float(np.mean(gaps))


def timed(dataset: Dataset, jobs: int) -> tuple[pd.DataFrame, float, float]:
    cpu, wall = process_time(), perf_counter()
    table = sweep(dataset, jobs=jobs)
    return table, process_time() - cpu, perf_counter() - wall


def command(path: Path) -> tuple[float, float, float]:
    """CPU seconds, wall seconds and peak megabytes of the command on two cores, from a cold start."""
    with TemporaryDirectory() as out:
        program = [sys.executable, "-c", "from hybridmarket.cli import main; main()"]
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), perf_counter()
        subprocess.run([*program, "sweep", path, "--out", out, "--jobs", "2"], check=True, capture_output=True)
        wall, after = perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), wall, after.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    folder = parser.parse_args().data
    heart = load_dataset(folder / "heart.csv")
    per_arrival, arrivals, gap = baseline(heart)
    plain = per_arrival * arrivals
    table, cpu, wall = timed(heart, jobs=1)
    twice, cpu_on_two, wall_on_two = timed(heart, jobs=2)
    pd.testing.assert_frame_equal(table, twice, check_exact=True)
    command_cpu, command_wall, megabytes = command(folder / "heart.csv")

    print("| Heart: 441 settings, 5 folds, training included | CPU s | Wall s | Baseline's CPU over it |")
    print("|---|--:|--:|--:|")
    print(f"| Every arrival: {arrivals:.2g} at {per_arrival * 1e9:.0f} ns | {plain:,.0f} | | 1 |")
    for name, used, waited in (
        ("`sweep()`, one core", cpu, wall),
        ("`sweep()`, two cores", cpu_on_two, wall_on_two),
        ("The command, two cores, with start-up", command_cpu, command_wall),
    ):
        print(f"| {name} | {used:.1f} | {waited:.1f} | {plain / used:.0f} |")
    print(f"\nTwo cores are {wall / wall_on_two:.2f} times as fast as one. The command peaks at {megabytes:.0f} MB.")
    print(f"On the sample, the loop's closing prices differ from the engine's by {gap:.4f} on average.\n")
    print("| Best setting | F1 | Accuracy | Scored |\n|---|--:|--:|--:|")
    for name, scores in (("Iris", sweep(load_dataset(folder / "iris.csv"))), ("Heart", table)):
        best = ranked(scores).iloc[0]
        print(f"| {name} | {best['f1']:.3f} | {best['accuracy']:.3f} | {best['scored']:.1%} |")


if __name__ == "__main__":
    main()
