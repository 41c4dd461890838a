"""Every failure leaves the server as `{code, message}`."""

import logging
import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.requests import HTTPConnection
from fastapi.responses import JSONResponse
from sqlalchemy import exc as database_errors
from starlette.exceptions import HTTPException

from hybridmarket.errors import Refusal
from hybridmarket.languages import sentence
from hybridmarket.schemas import Problem
from hybridmarket.studies.people.schemas import JoinProblem

log = logging.getLogger(__name__)

_MOST_CAUSES = 3
_CHARACTERS = {"A-Za-z": "letters", "A-Z": "capital letters", "0-9": "digits", "_": "underscores", "-": "hyphens"}
_HTTP_SENTENCES = {404: "There is nothing at this address.", 405: "This address does not take that method."}


def problem(status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return _reply(status, Problem(code=code, message=message), headers)


def refuse(refusal: Refusal) -> JSONResponse:
    return _reply(refusal.status, JoinProblem.model_validate(vars(refusal)))


def _reply(status: int, body: Problem, headers: Mapping[str, str] | None = None) -> JSONResponse:
    if status == HTTPStatus.UNAUTHORIZED:
        headers = {"WWW-Authenticate": "Bearer"}
    return JSONResponse(body.model_dump(), status, headers)


def describe(errors: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's list of errors as one sentence that names the fields."""
    causes = [_cause(error) for error in errors[:_MOST_CAUSES]]
    if len(errors) > _MOST_CAUSES:
        causes.append(f"and {len(errors) - _MOST_CAUSES} more")
    sentence = "; ".join(causes)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _cause(error: Mapping[str, Any]) -> str:
    if error["type"] == "json_invalid":
        place = "".join(f" at character {position}" for position in error["loc"][1:])  # Pydantic's own text has it.
        return f"the body is not valid JSON ({error['ctx']['error'].lower()}{place})"
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"][1:])
    subject = f"'{path.removeprefix('.')[:100]}'" if path else "the body"
    if not path and isinstance(error.get("input"), bytes):
        return "the body must be sent with the header Content-Type: application/json"
    if error["type"] == "missing":
        return f"{subject} is required"
    if error["type"] == "extra_forbidden":
        return f"{subject} is not a known field"
    if error["type"] == "string_too_short" and error["ctx"]["min_length"] == 1:
        return f"{subject} should not be empty"
    if error["type"] == "string_pattern_mismatch":
        return f"{subject} should {_in_words(error['ctx']['pattern'])}"
    reason: str = error["msg"].removeprefix("Value error, ").rstrip(".")
    noun, _, predicate = reason.partition(" should ")
    if predicate and " " not in noun:
        return f"{subject} should {predicate}"
    return f"{subject} is not valid: {reason}" if path else reason


def _in_words(pattern: str) -> str:
    """What a regular expression asks for, to someone who reads none."""
    if pattern.startswith("^https?://"):
        return "be a web address that starts with https:// or http://, with no spaces"
    if found := re.fullmatch(r"\^\[([\w-]+)\]\{([\d,]+)\}\$", pattern):
        kinds = [_CHARACTERS.get(kind, kind) for kind in re.findall(r"A-Za-z|\w-\w|.", found[1])]
        return f"be {found[2].replace(',', ' to ')} {' or '.join(kinds)}"
    return "not hold such characters"


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: HTTPConnection, refusal: Refusal) -> JSONResponse:
        return refuse(refusal)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: HTTPConnection, error: RequestValidationError) -> JSONResponse:
        return problem(422, "invalid_request", describe(error.errors()))

    @app.exception_handler(HTTPException)
    async def unroutable(_: HTTPConnection, error: HTTPException) -> JSONResponse:
        message = _HTTP_SENTENCES.get(error.status_code, f"{error.detail.rstrip('.')}.")
        return problem(error.status_code, HTTPStatus(error.status_code).name.lower(), message, error.headers)

    @app.exception_handler(database_errors.OperationalError)
    @app.exception_handler(database_errors.TimeoutError)
    async def unavailable(_: HTTPConnection, error: Exception) -> JSONResponse:
        log.error("database unavailable", exc_info=error)
        return problem(503, "unavailable", sentence("The database is not answering; try again in a moment."))

    @app.exception_handler(Exception)
    async def crashed(_: HTTPConnection, error: Exception) -> JSONResponse:
        return problem(500, "server_fault", sentence("The server met a fault of its own, and has logged it."))
