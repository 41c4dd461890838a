"""The application's shared parts, as a route asks for them."""

from typing import Annotated, cast

from fastapi import Depends
from fastapi.requests import HTTPConnection

from hybridmarket.jobs.runner import JobRunner
from hybridmarket.live.exchange import Exchange
from hybridmarket.settings import Settings
from hybridmarket.store import Database


# These are async only so that FastAPI does not send each to a thread.
async def _settings(connection: HTTPConnection) -> Settings:
    return cast(Settings, connection.app.state.settings)


async def _database(connection: HTTPConnection) -> Database:
    return cast(Database, connection.app.state.database)


async def _exchange(connection: HTTPConnection) -> Exchange:
    return cast(Exchange, connection.app.state.exchange)


async def _jobs(connection: HTTPConnection) -> JobRunner:
    return cast(JobRunner, connection.app.state.jobs)


Config = Annotated[Settings, Depends(_settings)]
Db = Annotated[Database, Depends(_database)]
Live = Annotated[Exchange, Depends(_exchange)]
Jobs = Annotated[JobRunner, Depends(_jobs)]
