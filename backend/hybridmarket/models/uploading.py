"""Taking a model file that was trained elsewhere. It comes with no table, and no scores."""

from sqlalchemy import Connection

from hybridmarket.bots import files
from hybridmarket.bots.model import Model
from hybridmarket.bots.outcomes import Options
from hybridmarket.bots.text.pretrained import installed_encoders
from hybridmarket.data.columns.roles import Use
from hybridmarket.data.words import listing
from hybridmarket.datasets.schemas import DatasetRoles
from hybridmarket.errors import Refusal
from hybridmarket.models.stored import add_trained_model
from hybridmarket.schemas import as_name


def read_model_file(file: bytes) -> Model:
    """One blank item is forecast, so that a model that needs what this server lacks says so now."""
    model = files.load_model(file)
    if model.sentence_encoder and model.sentence_encoder not in installed_encoders():
        # Otherwise the file would choose what the server downloads, or which of its folders it reads.
        raise Refusal(
            "needs_encoder",
            f"This model reads with the sentence encoder {listing([model.sentence_encoder])}, which this server "
            "does not offer; install the extra 'sentences' and use its encoder, or train without one.",
        )
    model.bots([dict.fromkeys(model.features) | dict.fromkeys(model.texts, "text")])
    return model


def store_model_file(connection: Connection, name: str, model: Model, file: bytes) -> str:
    kinds = model.encoder.kinds | dict.fromkeys(model.texts, "text")
    roles = DatasetRoles(
        uses=[Use(name=column, role="feature", kind=kind, reason=None) for column, kind in kinds.items()],
        kind=model.outcomes.kind,
        options=model.outcomes.names if isinstance(model.outcomes, Options) else [],
    )
    described = roles.model_dump() | {"features": model.features, "outcomes": model.outcomes.model_dump()}
    values = {"roles": described, "preset": model.preset, "seed": model.seed % 2**32, "hold_out": 0}
    return add_trained_model(connection, None, as_name(name), file=file, unseen_rows=[], **values)
