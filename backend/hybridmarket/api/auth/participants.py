"""The participant permission: their token in the bearer header, or in their own cookie."""

from typing import Annotated

from fastapi import Depends
from fastapi.requests import HTTPConnection
from fastapi.security.utils import get_authorization_scheme_param

from hybridmarket.errors import NotSignedIn
from hybridmarket.languages import sentence
from hybridmarket.studies.people.participant import Participant, holder_of

# Each participant has a cookie of their own and every request says whose to use, so two can share a browser.
COOKIE_PREFIX = "hm_p_"
PARTICIPANT_PARAMETER = "participant"


def optional_participant(connection: HTTPConnection) -> Participant | None:
    named = connection.path_params.get("participant_id") or connection.query_params.get(PARTICIPANT_PARAMETER)
    scheme, bearer = get_authorization_scheme_param(connection.headers.get("authorization"))
    token = bearer if scheme.lower() == "bearer" else connection.cookies.get(f"{COOKIE_PREFIX}{named}")
    if not token:
        return None
    with connection.app.state.database.read() as reading:
        person = holder_of(reading, token)
    return person if person and named in (None, person.id) else None


def find_participant(connection: HTTPConnection) -> Participant:
    person = optional_participant(connection)
    if person is None:
        raise NotSignedIn(
            "not_signed_in", sentence("Open your link to the study again, or send a participant's token.")
        )
    return person


Bearer = Annotated[Participant, Depends(find_participant)]
"""For an address that names no participant."""


def _named_participant(participant_id: str, connection: HTTPConnection) -> Participant:
    return find_participant(connection)


Me = Annotated[Participant, Depends(_named_participant)]
"""The participant that the path names, and nobody else."""
