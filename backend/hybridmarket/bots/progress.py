"""Reporting how far a long job has come. The listener may raise to cancel it."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[float], None]


def stage(progress: Progress | None, number: int = 0, stages: int = 1) -> Progress:
    """The listener for one of several equal stages, counted from 0."""

    def report(done: float) -> None:
        if progress:
            progress((number + done) / stages)

    return report


def gather(results: Iterable[T], count: int, progress: Progress | None) -> list[T]:
    """List `count` results as they come, reporting each."""
    gathered = []
    for result in results:
        gathered.append(result)
        stage(progress)(len(gathered) / count)
    return gathered


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Yield a function that takes the fraction done. A terminal gets a bar, a log a line every few seconds."""
    from rich.console import Console
    from rich.progress import Progress as Bars

    console = Console(stderr=True)
    with Bars(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=1)
        next_line = monotonic() + 2

        def report(done: float) -> None:
            nonlocal next_line
            bar.update(task, completed=done)
            if not console.is_terminal and monotonic() >= next_line and done < 1:
                left = bar.tasks[0].time_remaining
                print(f"{title}: {done:.0%}" + (f", about {left:.0f} s left" if left else ""), file=sys.stderr)
                next_line = monotonic() + 5

        yield report
