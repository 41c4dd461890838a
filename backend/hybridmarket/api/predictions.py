"""A request for predictions, from bytes to bytes: parsing and writing a large one cost more than the forecasts."""

from itertools import islice

from pydantic import ValidationError
from pydantic_core import to_json

from hybridmarket.api.errors import describe
from hybridmarket.errors import Refusal
from hybridmarket.models import stored as models
from hybridmarket.models.candidates import predictions
from hybridmarket.models.schemas import ItemsToPredict
from hybridmarket.store import Database

_ITEMS_A_PART = 1000


def answer(database: Database, model_id: str, body: bytes) -> list[bytes]:
    """A JSON list, in parts that are quick to write and to send."""
    try:
        items = ItemsToPredict.model_validate_json(body).items
    except ValidationError as error:
        causes = [{**cause, "loc": ("body", *cause["loc"])} for cause in error.errors()]
        raise Refusal("invalid_request", describe(causes)) from None
    with database.read() as connection:
        model = models.load_model(connection, model_id)
    remaining, parts = predictions(model, items), list[bytes]()
    while some := list(islice(remaining, _ITEMS_A_PART)):
        parts.append((b"," if parts else b"") + to_json(some)[1:-1])
    return [b"[", *parts, b"]"]
