"""Requests that schemathesis makes up from the OpenAPI schema, valid and not. None may get a server error.

For a longer search: `EXAMPLES=100 pytest tests/api/test_generated_requests.py`.
"""

import os
from collections import Counter

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode

from tests.support.servers import ThreadServer
from tests.support.world import populate

EXAMPLES = int(os.environ.get("EXAMPLES", 4))
# After these, the rest would only be told that there is nothing left to work on.
ENDINGS = ("/close", "/withdraw", "/erase", "/exclude", "/reissue", "/resolve", "/finish")


def with_real_ids(value, ids):
    """Made-up ids would never get past the first look-up."""
    if not isinstance(value, dict):
        return value
    return {key: ids[key] if key in ids and isinstance(part, str) else part for key, part in value.items()}


def try_out(operation, mode, world):
    caller = "participant" if operation.path.startswith("/api/v1/me") else "admin"
    headers, statuses = {"Authorization": f"Bearer {world.tokens[caller]}"}, {}

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode))
    def send(case):
        case.path_parameters = with_real_ids(case.path_parameters, world.ids)
        case.body = with_real_ids(case.body, world.ids)
        request = f"{operation.label} {case.path_parameters} {case.query} {case.body!r}"
        if request not in statuses:
            statuses[request] = case.call(base_url=world.server.url, headers=headers, timeout=300).status_code

    send()
    return statuses


# Only valid requests reach the database, and PostgreSQL is the stricter about what it is given.
@pytest.mark.parametrize(
    ("mode", "any_settings"),
    [(GenerationMode.POSITIVE, "postgresql"), (GenerationMode.NEGATIVE, "sqlite")],
    ids=["valid", "invalid"],
    indirect=["any_settings"],
)
def test_no_request_gets_a_server_error(any_settings, tmp_path, monkeypatch, mode):
    monkeypatch.setenv("HYBRIDMARKET_CATALOGUE_MIRROR", str(tmp_path))  # So that nothing is downloaded.
    with ThreadServer(any_settings.model_copy(update={"job_workers": 0})) as server:
        world = populate(server)
        schema = schemathesis.openapi.from_dict(server.admin.get("/openapi.json").json())
        operations = [result.ok() for result in schema.get_all_operations()]
        operations.sort(key=lambda operation: (operation.method == "delete", operation.path.endswith(ENDINGS)))
        if mode.is_negative:  # An id is any text, so only a body or a query can be wrong.
            operations = [operation for operation in operations if operation.body or operation.query]
        statuses = {}
        for operation in operations:
            statuses |= try_out(operation, mode, world)
    assert [request for request, status in statuses.items() if status >= 500] == []
    # The requests must have got past the permission, and the valid ones into the routes.
    counts = Counter(statuses.values())
    assert counts[422 if mode.is_negative else 200] > len(statuses) / 4, counts
