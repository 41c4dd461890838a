import io
import logging
import os
import zipfile

import pytest

from hybridmarket.store import backups
from tests.support.language_models import KEY, Provider, says
from tests.support.servers import ThreadServer, settings_for
from tests.support.studies import THREE_ARMS, Study, ok, refusal
from tests.support.waiting import wait_for


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def settings(tmp_path):
    return settings_for(tmp_path, outbound_hosts="127.0.0.1")


def questions(count):
    return [{"item_id": f"item-{number}", "question": f"Question {number}?"} for number in range(count)]


def settled(study):
    wait_for(lambda: study.get("/calls")["waiting"] == 0)
    return study.get("/calls")


def views(study, place=0):
    return ok(study.admin.get(f"/markets/{study.markets[place]}/forecasts"))


def test_it_gives_typed_questions_their_bots(any_settings, provider, caplog):
    caplog.set_level(logging.DEBUG, "hybridmarket")
    with ThreadServer(any_settings.model_copy(update={"outbound_hosts": "127.0.0.1"})) as server:
        provider.add_to(server)
        provider.answer = lambda _: says({"probability": 0.8, "reason": f"<b>Likely</b>\0 {KEY}"})
        features = {"size": 5, "outcome": "replicated", "secret": "classified"}
        asked = {"question": "Will it?", "description": "A finding.", "features": features, "label": True}
        design = {"language_models": ["Oracle"], "arms": THREE_ARMS[:2], "feature_labels": {"size": "Sample"}}
        study = Study(server, [asked | {"criteria": "By p < .05."}], **design)
        ok(server.admin.put(f"{study.path}/shown-columns", json={"shown": ["size"]}))
        assert (study.get("/calls")["waiting"], provider.prompts) == (1, [])

        assert settled(study.open()) | {"made": 1, "answered": 1} == study.get("/calls")
        [prompt] = provider.prompts
        shown = "Question: Will it?\n\nHow it is resolved: By p < .05.\n\nSample: 5\n\nA finding."
        assert f"<item>\n{shown}\n</item>" in prompt
        assert provider.headers[0]["Authorization"] == f"Bearer {KEY}"
        prices = [each["opening_price"] for each in study.get("/markets")["markets"]]
        assert (prices, study.statuses()) == (pytest.approx([0.8, 0.5], abs=0.001), ["open", "open"])
        person = next(each for each in study.invite(2) if each.invitation["arm"] == "hybrid")
        [view] = person.get(f"/markets/{study.markets[0]}/explanation")["sources"]
        assert (view["name"], view["is_language_model"], view["reason"]) == ("Oracle", True, "<b>Likely</b> [key]")
        forged = {"source": "Oracle", "probability": 0.1}
        assert refusal(server.admin.post(f"/markets/{study.markets[0]}/forecasts", json=forged)) == "source_taken"

        study.post("/close")
        assert any("may already know the outcome" in note for note in study.get("/report")["notes"])
        archive = zipfile.ZipFile(io.BytesIO(study.export(free_text=True)))
        pages = ["/language-models", "/audit", study.path, f"{study.path}/design", f"{study.path}/calls"]
        told = [server.admin.get(page).raise_for_status().text for page in pages]
        told += [archive.read(name).decode() for name in archive.namelist()]
        assert KEY not in " ".join([*told, *(str(vars(record)) for record in caplog.records)])


def test_each_failure_opens_the_market_and_says_why(server, provider):
    provider.add_to(server)
    replies = {
        "Check its key": (401, {"error": {"message": f"Wrong key {KEY[:12]}***"}}),
        "No such model, [key]": (404, {"error": {"message": f"No such model, {KEY}"}}),
        "not a chat completion": (200, b"<html>"),
        "redirects": (302, {}, ("Location", provider.url)),
        "status 503": (503, b"busy"),
        "I would rather not": says("I would rather not."),
    }
    provider.answer = lambda prompt: list(replies.values())[int(prompt.partition("Question: Question ")[2][0])]
    study = Study(server, questions(6), language_models=["Oracle"]).open()
    calls = settled(study)
    assert all(why in failure["error"] for why, failure in zip(replies, calls["failures"], strict=True))
    assert KEY[:12] not in str(calls)
    assert (calls["made"], len(provider.prompts), study.statuses()) == (4 + 2 * 3, 10, ["open"] * 6)

    ok(server.admin.post(f"/markets/{study.markets[5]}/close"))
    provider.answer = lambda _: says({"probability": 0.9})
    study.post("/calls/retry")
    assert [settled(study)[name] for name in ("answered", "failed")] == [5, 1]
    assert ok(server.admin.get(f"/markets/{study.markets[0]}"))["price"] > 0.6


def test_one_that_hangs_holds_no_market_or_order_for_long(server, provider):
    provider.add_to(server, timeout_seconds=0.3, calls_at_once=1)
    provider.answer = provider.hang
    study = Study(server, questions(50), language_models=["Oracle"]).open()
    wait_for(lambda: study.statuses() == ["open"] * 50)
    calls = study.get("/calls")
    assert calls["made"] < 50 and "did not answer within 0.3 s" in calls["failures"][0]["error"]
    study.invite()[0].buy(study.markets[0])


def test_calls_keep_to_their_limit_and_go_on_after_a_restart(settings, provider):
    provider.answer = provider.hang
    with ThreadServer(settings) as server:
        provider.add_to(server, calls_at_once=2)
        provider.add_to(server, "Other", calls_at_once=1)
        study = Study(server, questions(4), language_models=["Oracle", "Other"]).open()
        wait_for(lambda: len(provider.prompts) == 3)
        study.invite()  # It takes the study's lock, which no call holds.
        assert (study.statuses(), study.get("/calls")["made"]) == (["pending"] * 4, 3)
    provider.released.set()
    with ThreadServer(settings) as server:
        again = Study.existing(server, study.id)
        assert (settled(again)["answered"], again.statuses()) == (8, ["open"] * 4)


def test_the_budget_is_never_passed_and_can_be_raised(server, provider):
    provider.add_to(server)
    study = Study(server, questions(5), language_models=["Oracle"], call_budget=3).open()
    assert [each["error"] for each in settled(study)["failures"]] == ["The study's budget of 3 calls is spent."] * 2
    assert (len(provider.prompts), study.statuses(), views(study, 4)) == (3, ["open"] * 5, [])
    ok(study.change(call_budget=10))
    study.post("/calls/retry")
    study.post("/markets", [{"question": "One more?"}])
    assert (settled(study)["answered"], len(provider.prompts)) == (6, 6)


def test_a_market_voided_while_it_waited_opens_once_that_is_undone(server, provider):
    provider.add_to(server)
    study = Study(server, questions(2), language_models=["Oracle"])
    study.resolve_item("item-0", "void")
    assert (settled(study.open())["made"], study.statuses()) == (1, ["void", "open"])
    study.post("/items/undo", {"item_id": "item-0"})
    assert study.statuses() == ["open", "open"]


def test_rehearsals_removed_items_and_removed_models_make_no_calls(server, provider):
    added = provider.add_to(server)
    study = Study(server, questions(2), language_models=["Oracle"])
    assert Study.existing(server, study.post("/rehearse", {})["id"]).get("/calls")["waiting"] == 0
    study.post("/items/remove", {"item_id": "item-0"})
    ok(study.change(duration_seconds=900))
    ok(server.admin.delete(f"/language-models/{added['id']}"))
    assert [each["error"] for each in settled(study.open())["failures"]] == ["This language model has been removed."]
    assert (study.statuses(), provider.prompts) == (["open"], [])


def test_an_arm_with_only_a_language_model_can_be_rehearsed(server, provider):
    provider.add_to(server)
    study = Study(server, questions(1), language_models=["Oracle"], arms=THREE_ARMS)
    rehearsal = Study.existing(server, study.post("/rehearse", {})["id"])
    assert (rehearsal.statuses(), rehearsal.get("/calls")["waiting"]) == (["open"] * 3, 0)


def test_it_answers_about_options_and_numbers(server, provider):
    provider.add_to(server)
    provider.answer = lambda prompt: says(
        {"low": 70, "median": 75, "high": 80} if "in kg" in prompt else {"probabilities": {"Red": 0.1, "Green": 0.9}}
    )
    kinds = [{"options": ["Red", "Green"]}, {"range": {"min": 0, "max": 100, "unit": "kg", "bins": 10}}]
    study = Study(server, [{"question": "Which?"} | kind for kind in kinds], language_models=["Oracle"]).open()
    assert settled(study)["answered"] == 2
    colour, weight = (ok(server.admin.get(f"/markets/{each}"))["prices"] for each in study.markets)
    assert colour == pytest.approx([0.1, 0.9], abs=0.001)
    assert weight[7] == pytest.approx(0.9, abs=0.02)
    assert [views(study, place)[0]["summary"] for place in (0, 1)] == ["90% Green", "74.9 kg (67.7 to 80.3)"]


def test_adding_trying_and_changing_one(server, provider):
    added = provider.add_to(server, url=f"{provider.url}/chat/completions")
    path, same = f"/language-models/{added['id']}", {"url": provider.url, "model": "large"}
    assert refusal(server.admin.post("/language-models", json=same | {"name": "Oracle"})) == "name_taken"
    assert ok(server.admin.put(path, json=same))["has_key"]
    tried = ok(server.admin.post(f"{path}/try", json={"question": "Will it?", "features": {"label": "yes"}}))
    assert (tried["probability"], tried["reason"]) == (0.8, "It looks likely.")
    assert "label" not in provider.prompts[0]
    with Provider() as other:
        for change, code in [
            ({"url": other.url}, "needs_key"),
            ({"url": f"{provider.url}?key={KEY}"}, "bad_url"),
            ({"key": f"{KEY}\nmore"}, "bad_key"),
        ]:
            reply = server.admin.put(path, json=same | change)
            assert refusal(reply) == code and KEY not in reply.text


def test_a_restore_brings_back_no_key_that_was_replaced_or_removed(server, provider, tmp_path):
    kept, removed = (f"/language-models/{provider.add_to(server, name)['id']}" for name in ("Kept", "Removed"))
    backups.back_up(server.database, tmp_path / "backup")
    ok(server.admin.put(kept, json={"url": provider.url, "model": "small", "key": "another"}))
    ok(server.admin.delete(removed))
    with backups.readable(tmp_path / "backup") as backup:
        backups.restore(server.database, backup)
    assert [each["name"] for each in ok(server.admin.get("/language-models"))] == ["Kept"]
    ok(server.admin.post(f"{kept}/try", json={"question": "Will it?"}))
    assert provider.headers[0]["Authorization"] == "Bearer another"


def test_by_default_the_stand_in_is_out_of_reach(shared_server, provider):
    body = {"name": "Local", "url": provider.url, "model": "small"}
    assert refusal(shared_server.admin.post("/language-models", json=body)) == "private_address"


@pytest.mark.skipif("LANGUAGE_MODEL_URL" not in os.environ, reason="Set LANGUAGE_MODEL_URL and LANGUAGE_MODEL_NAME.")
def test_a_real_model_on_loopback_trades(server):
    """It shows that the path works, and nothing about accuracy."""
    given = {"url": os.environ["LANGUAGE_MODEL_URL"], "model": os.environ["LANGUAGE_MODEL_NAME"]}
    ok(server.admin.post("/language-models", json=given | {"name": "Real", "calls_at_once": 1, "timeout_seconds": 100}))
    asked = ["Will it rain in London this year?", "Will a fair coin land heads?", "Will the sun rise tomorrow?"]
    study = Study(server, [{"question": each} for each in asked], language_models=["Real"]).open()
    wait_for(lambda: study.get("/calls")["waiting"] == 0, timeout=1000)
    assert study.get("/calls")["answered"], study.get("/calls")
    assert study.statuses() == ["open"] * 3
    for place, market_id in enumerate(study.markets):
        for view in views(study, place):
            assert ok(server.admin.get(f"/markets/{market_id}"))["forecast"] == pytest.approx(
                view["probability"], abs=0.02
            )
