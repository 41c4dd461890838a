import pytest

from hybridmarket.bots.files import dump_model
from hybridmarket.bots.training import train
from tests.support.models import add_model, make_table
from tests.support.studies import Study, item, ok


@pytest.mark.parametrize("upload", [None, "true", "false"], ids=["own", "file with rows", "file without"])
def test_the_report_says_when_the_bots_are_asked_what_they_were_trained_on(shared_server, upload):
    admin, model_id = shared_server.admin, add_model(shared_server.database)
    if upload:
        file = admin.get(f"/models/{model_id}/file", params={"training_rows": upload}).content
        model_id = ok(admin.post("/models/from-file", files={"file": file}))["id"]
    study = Study(shared_server, [item(100), item(101, features={})], model_id=model_id)

    def notes():
        return " ".join(study.get("/report")["notes"])

    assert "Items that the bots were trained on" not in notes()
    rows = make_table().drop(columns="label").to_dict("records")
    study.post("/markets", [item(number, features=row) for number, row in enumerate(rows)])
    assert "Items that the bots were trained on: 60 (" in notes()
    assert "cannot recognise" not in notes()


def test_the_report_says_when_an_uploaded_model_cannot_tell(shared_server):
    rows = make_table()
    file = dump_model(train(rows[["colour"]], rows["label"]))
    model_id = ok(shared_server.admin.post("/models/from-file", files={"file": file}))["id"]
    study = Study(shared_server, [item(features={"colour": rows["colour"][0]})], model_id=model_id)
    assert "cannot recognise all its training rows: 1." in " ".join(study.get("/report")["notes"])
