"""Builds the application from its settings. Nothing connects or starts until it is served."""

import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, nullcontext
from functools import partial
from importlib import import_module

from fastapi import Depends, FastAPI
from prometheus_client import CollectorRegistry
from starlette.middleware import Middleware

from hybridmarket import __version__
from hybridmarket.admins import accounts
from hybridmarket.api import health, idempotency, routes, socket
from hybridmarket.api.auth.guesses import Guesses
from hybridmarket.api.auth.passwords import PasswordChecker
from hybridmarket.api.backlogs import wait_for_backlog
from hybridmarket.api.errors import handle_errors
from hybridmarket.api.middleware.audit import Audit
from hybridmarket.api.middleware.browser_safety import BrowserSafety
from hybridmarket.api.middleware.limits import BodyLimits
from hybridmarket.api.middleware.metrics import Measure
from hybridmarket.api.queries import refuse_unknown_parameters
from hybridmarket.api.screens import screens
from hybridmarket.jobs.digests import queueing_digests
from hybridmarket.jobs.language_calls import LanguageCaller
from hybridmarket.jobs.learning import learning
from hybridmarket.jobs.runner import JobRunner
from hybridmarket.live.exchange import Exchange
from hybridmarket.outbound import webhooks
from hybridmarket.outbound.sending import Courier, Sender
from hybridmarket.schemas import Problem
from hybridmarket.settings import Settings
from hybridmarket.store import Database, nodes
from hybridmarket.studies.events.deliveries import deliver
from hybridmarket.studies.mail import queue as mail_queue
from hybridmarket.studies.mail.courier import MailCourier
from hybridmarket.studies.people.seats import SeatsByAddress

PREFIX = "/api/v1"


def create_app(settings: Settings) -> FastAPI:
    database = Database(settings.database)
    exchange = Exchange(database, settings.heartbeat_seconds)
    jobs = JobRunner(settings, database)
    couriers: dict[str, Courier] = {webhooks.KIND: partial(deliver, exchange, settings.outbound_host_list)}
    if settings.smtp_url:
        couriers[mail_queue.KIND] = MailCourier(settings, database)
    metrics = CollectorRegistry()
    metrics.register(exchange.metrics)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(database):
            database.migrate()
            async with exchange.running():
                with database.write() as connection:
                    accounts.add_operator(connection)
                    nodes.check_in(connection, settings.port, settings.address)
                digests = queueing_digests(database) if settings.smtp_url else nullcontext()
                with jobs.running(), learning(exchange, jobs), Sender(database, couriers).running(), digests:
                    async with LanguageCaller(settings, exchange).running():
                        yield

    app = FastAPI(
        title="hybridmarket",
        version=__version__,
        description="Send an admin's API token or a participant's token as `Authorization: Bearer TOKEN`. "
        "An admin's POST that is sent again with the same `Idempotency-Key` header takes effect once.",
        openapi_url=f"{PREFIX}/openapi.json",
        docs_url=None,  # Its pages load scripts from another site.
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Problem, "description": "Refused; nothing has changed."}},
        webhooks=socket.documentation,
        lifespan=lifespan,
        middleware=[
            Middleware(Measure, metrics),
            Middleware(BrowserSafety, settings),
            Middleware(BodyLimits, settings),
            Middleware(idempotency.KeepReplies),
            Middleware(Audit, database),
        ],
    )
    app.state.settings = settings
    app.state.database = database
    app.state.exchange = exchange
    app.state.jobs = jobs
    app.state.metrics = metrics
    app.state.seats_by_address = SeatsByAddress()
    app.state.passwords = PasswordChecker()
    app.state.token_guesses = Guesses()
    app.state.health = health.Probe(settings, database)

    handle_errors(app)
    app.add_exception_handler(idempotency.Repeated, idempotency.first_reply)
    app.include_router(health.router)
    app.include_router(socket.router, prefix=PREFIX)
    for_all = [Depends(refuse_unknown_parameters), Depends(wait_for_backlog)]
    for module in pkgutil.walk_packages(routes.__path__, f"{routes.__name__}."):
        if not module.ispkg:
            app.include_router(import_module(module.name).router, prefix=PREFIX, dependencies=for_all)
    app.router.default = screens
    return app
