"""A request for predictions, from bytes to bytes: parsing and writing a large one cost more than the forecasts."""

from pydantic import ValidationError
from pydantic_core import to_json

from hybridmarket.api.errors import describe
from hybridmarket.errors import Refusal
from hybridmarket.models import stored as models
from hybridmarket.models.candidates import predictions
from hybridmarket.models.schemas import ItemsToPredict
from hybridmarket.store import Database


def answer(database: Database, model_id: str, body: bytes) -> bytes:
    try:
        items = ItemsToPredict.model_validate_json(body).items
    except ValidationError as error:
        causes = [{**cause, "loc": ("body", *cause["loc"])} for cause in error.errors()]
        raise Refusal("invalid_request", describe(causes)) from None
    with database.read() as connection:
        model = models.load_model(connection, model_id)
    return to_json(predictions(model, items))
