"""Reporting how far a long job has come. The listener may raise to cancel it."""

from collections.abc import Callable

Progress = Callable[[float], None]


def stage(progress: Progress | None, number: int = 0, stages: int = 1) -> Progress:
    """The listener for one of several equal stages, counted from 0."""

    def report(done: float) -> None:
        if progress:
            progress((number + done) / stages)

    return report
