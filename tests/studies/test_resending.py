import io

import pytest
from PIL import Image

from tests.support.studies import Study, item, ok, refusal


@pytest.fixture
def server(shared_server):
    return shared_server


def detail(study):
    return ok(study.admin.get(f"/markets/{study.markets[0]}/item"))


def close(study):
    return ok(study.admin.post(f"/markets/{study.markets[0]}/close"))


def picture(server, colour):
    Image.new("RGB", (4, 4), colour).save(file := io.BytesIO(), "PNG")
    return ok(server.admin.post("/pictures", files={"file": ("picture", file.getvalue())}))["id"]


def test_a_waiting_item_takes_other_features_and_another_picture_and_its_bots_look_again(server, model_id):
    small, large = {"size": 2, "weight": 9}, {"size": 8, "weight": 9}
    study = Study(server, [item(features=small, picture_id=picture(server, "red"))], model_id=model_id)
    sent = item(features=large, picture_id=picture(server, "blue"))
    assert study.post("/markets", [sent])[0]["id"] == study.markets[0]
    found, fresh = detail(study.open()), detail(Study(server, [sent], model_id=model_id).open())
    same = ("features", "picture_id", "price")
    assert [found[name] for name in same] == [fresh[name] for name in same]
    drifted = sent | {"features": small, "picture_id": picture(server, "red"), "forecasts": {"ours": 0.2}}
    added = study.post("/markets", [item(1), drifted])
    assert [each["kept"] for each in added] == [[], ["features", "forecasts", "picture_id"]]
    assert study.get()["items"] == 2 and [detail(study)[name] for name in same] == [found[name] for name in same]
    assert study.post("/markets", [sent])[0]["kept"] == []


def test_a_nightly_job_goes_on_after_the_close_with_the_answer_filled_in(server, model_id):
    def tonight(outcome, **more):
        row = {"size": 8, "weight": 9, "outcome": outcome} | more
        return [item(features=row, picture_id=picture(server, "red"), label=outcome)]

    study = Study(server, tonight(None), model_id=model_id).open()
    close(study)
    study.post("/markets", tonight(True, checked_by="lab"))
    assert study.post("/resolve-known") == {"markets": 1}
    study.post("/markets", tonight(True))
    assert refusal(study.send("/markets", tonight(False))) == "already_resolved"
    assert (detail(study)["outcome"], detail(study)["changes"]) == ("yes", [])


def test_a_corrected_label_is_the_one_that_resolves_at_the_close(server):
    study = Study(server, [item(options=["Red", "Green"], label="Red")], resolve_at_close=True).open()
    study.post("/markets", [item(label="green")])
    assert close(study)["outcome"] == "Green"


def test_a_job_that_has_caught_up_with_one_correction_does_not_undo_the_next(server):
    study = Study(server).open()
    for question in ("Second?", "Third?"):
        study.post("/items/correct", {"item_id": "item-0", "question": question})
        study.post("/markets", [item(question="Second?")])
    close(study)
    study.post("/markets", [item(question="Second?")])
    assert detail(study)["question"] == "Third?"


def test_a_long_list_is_corrected_whole_or_not_at_all(any_server):
    study = Study(any_server, [item(number) for number in range(15)], resolve_at_close=True).open()
    better = [item(number, question="Better?", label=True) for number in range(15)]
    late = better[-1] | {"closes_at": "2020-01-01T00:00Z"}
    assert refusal(study.send("/markets", [*better[:-1], late])) == "time_passed"
    assert study.get("/markets", q="Better")["total"] == 0
    study.post("/markets", [*better, item(15)])
    assert study.get("/markets", q="Better")["total"] == 15
    study.post("/close")
    assert study.statuses() == ["resolved"] * 15 + ["closed"]
