import pytest

from tests.support.studies import Study, item, ok, refusal, table

PRACTICE = [{"question": "Is the sky blue?", "answer": True}, {"question": "Is ice hot?", "answer": False}]
EXIT = [{"question": "Was it clear?", "choices": ["Yes", "No"]}, {"question": "Anything else?"}]


def test_each_step_comes_in_turn_and_holds_the_markets_back(any_server):
    study = Study(any_server, consent="I agree.", instructions="Trade.", practice_questions=PRACTICE).open()
    [person], [market] = study.invite(), study.markets

    def held_at():
        assert refusal(person.fetch("/markets")) == "not_admitted"
        assert refusal(person.client.get(f"/markets/{market}"))
        assert person.snapshot()["markets"] == []
        assert person.ask("order", market, side="yes", shares=1)["type"] == "refusal"
        return person.get()["step"]

    person.post("/instructions")
    assert held_at() == "consent"
    person.post("/consent", {"version": person.get()["consent_version"]})
    assert held_at() == "instructions"
    person.post("/instructions")
    assert held_at() == "practice_questions"
    assert refusal(person.send("/practice-questions/1", {"probability": 0.5})) == "not_this_step"
    answered = person.post("/practice-questions/0", {"probability": 0.9})
    assert [question["answer"] for question in answered["practice_questions"]] == [True, None]
    assert person.post("/practice-questions/0", {"probability": 1})["practice_questions"][0]["probability"] == 0.9

    ready = person.post("/practice-questions/1", {"probability": 0.7})
    assert (ready["step"], ready["reputation"]) == ("trading", pytest.approx(1.4 * 0.8))
    assert person.buy(market)["holding"]["stake_micros"] == 1_120_000_000


def test_consent_records_the_version_read_and_is_asked_again_for_a_new_one(server):
    study = Study(server, consent="First wording.").open()
    [person] = study.invite()
    first = person.get()["consent_version"]
    person.post("/consent", {"version": first})
    [row] = study.get("/participants")["participants"]
    assert row["consent_version"] == first
    assert row["consented_at"]

    ok(study.change(consent="Second wording."))

    assert (person.get()["step"], person.snapshot()["markets"]) == ("consent", [])
    assert refusal(person.send("/consent", {"version": first})) == "consent_changed"


def test_exit_questions_come_before_the_debrief(server):
    study = Study(server, exit_questions=EXIT, debrief="There were bots.").open()
    [person] = study.invite()
    study.post("/close")
    assert (person.get()["step"], person.get()["debrief"]) == ("exit", None)
    assert refusal(person.send("/finish", {"answers": ["Yes"]})) == "wrong_answers"
    assert refusal(person.send("/finish", {"answers": ["Maybe", ""]})) == "wrong_answers"
    for _ in range(2):
        done = person.post("/finish", {"answers": ["Yes", ""]})
        assert (done["step"], done["debrief"]) == ("done", "There were bots.")


def test_someone_who_has_answered_everything_may_finish_early(server):
    study = Study(server, [item(0), item(1)], debrief="There were bots.").open()
    [person] = study.invite()
    person.buy(study.markets[0])
    assert refusal(person.send("/finish", {})) == "not_finished"
    person.forecast(study.markets[1], 0.5)
    assert person.post("/finish", {})["debrief"] == "There were bots."
    assert person.ask("order", study.markets[0], side="yes", shares=1)["type"] == "refusal"
    assert person.get("/markets")["total"] == 2


def test_a_panel_waits_for_an_expert_who_has_not_yet_consented(server):
    study = Study(server, consent="I agree.", close_when_all_answered=True, ongoing=True).open()
    for expert in study.invite(2):
        assert study.statuses() == ["open"]
        expert.post("/consent", {"version": expert.get()["consent_version"]})
        expert.forecast(study.markets[0], 0.8)
    assert study.statuses() == ["closed"]
    assert (study.get()["status"], expert.get()["step"]) == ("open", "trading")


def test_entry_questions_come_after_consent_and_are_exported_and_erased(shared_server):
    questions = [{"question": "Your field?", "choices": ["Law", "Art"]}, {"question": "Why are you here?"}]
    study = Study(shared_server, consent="I agree.", entry_questions=questions, duration_seconds=3600).open()
    [ada] = study.invite()
    assert refusal(ada.send("/entry-questions", {"answers": ["Law", ""]})) == "not_this_step"
    profile = ada.post("/consent", {"version": ada.get()["consent_version"]})
    assert profile["step"] == "entry_questions" and len(profile["entry_questions"]) == 2
    assert refusal(ada.fetch("/markets")) == "not_admitted" and ada.snapshot()["markets"] == []
    for wrong in (["Law"], ["Music", ""]):
        assert refusal(ada.send("/entry-questions", {"answers": wrong})) == "wrong_answers"
    for answers in (["Law", "Curious"], ["Art", "Again"]):
        assert ada.post("/entry-questions", {"answers": answers})["step"] == "trading"

    def exported(**query):
        return [row["answer"] for row in table(study.export(**query), "entry_answers.csv")]

    assert (exported(), exported(free_text=True)) == (["Law"], ["Law", "Curious"])
    ok(study.admin.post(f"/participants/{ada.id}/erase"))
    assert exported(free_text=True) == []
