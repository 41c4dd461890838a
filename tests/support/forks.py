"""Processes that are forked from one that has done the imports and loaded the engine, which saves each two seconds."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.context import ForkServerContext, ForkServerProcess


class _Process(ForkServerProcess):
    """As if it were started anew, it has the environment of this moment."""

    def start(self):
        multiprocessing.set_forkserver_preload(["tests.support.warmed"])
        self._environment = dict(os.environ)
        super().start()

    def run(self):
        os.environ.clear()
        os.environ.update(self._environment)
        super().run()


class _Context(ForkServerContext):
    Process = _Process


FORKS = _Context()


def in_a_fork(function, *arguments):
    with ProcessPoolExecutor(1, FORKS) as pool:
        return pool.submit(function, *arguments).result()
