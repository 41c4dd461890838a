"""A server with one of everything in it, for tests that go through all the routes."""

from io import BytesIO
from types import SimpleNamespace

from PIL import Image

from tests.support.admins import new_admin
from tests.support.models import add_model
from tests.support.sockets import launch


def populate(server):
    admin, model_id, picture = server.admin, add_model(server.database), BytesIO()
    study, other_study = launch(admin, model_id, people=2), launch(admin, model_id, people=1)
    (participant, classmate), (outsider,) = study.people, other_study.people
    Image.new("L", (1, 1)).save(picture, "PNG")
    market = {"kind": "market", "model_id": model_id, "features": {"size": 5}, "truth": True}
    ids = {
        "study_id": study.id,
        "market_id": study.markets[0],
        "participant_id": participant.id,
        "model_id": model_id,
        "dataset_id": admin.get(f"/models/{model_id}").json()["dataset_id"],
        "picture_id": admin.post("/pictures", files={"file": picture.getvalue()}).json()["id"],
        "simulation_id": admin.post("/simulations", json=market).raise_for_status().json()["id"],
        "token_id": admin.post("/tokens", json={"label": "a"}).json()["id"],
        "admin_id": new_admin(server, "another").get("/session").json()["admin"]["id"],
        "language_model_id": "none",
        "url": "nowhere",  # In place of any made-up address, so that the server is never given one to call.
        "batch_id": "none",
        "webhook_id": "none",
        "number": 0,
    }
    people = {"participant": participant, "classmate": classmate, "outsider": outsider}
    tokens = {caller: person.token for caller, person in people.items()}
    tokens |= {"anonymous": None, "admin": server.settings.admin_token}
    return SimpleNamespace(server=server, ids=ids, tokens=tokens, other_study_id=other_study.id)
