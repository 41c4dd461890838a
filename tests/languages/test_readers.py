"""What the server says to one person, and what it keeps in order to."""

import pickle
from contextlib import closing
from datetime import UTC, datetime

import pytest

from hybridmarket.errors import Conflict
from hybridmarket.languages import LANGUAGES, plural, sentence
from hybridmarket.languages.reader import Reader
from hybridmarket.store import Database
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.people.assignment import pseudonym_for
from hybridmarket.studies.people.participant import load_participant
from tests.support.studies import Study, ok, refusal

NOON = datetime(2030, 3, 9, 12, tzinfo=UTC)
VIENNA = {"language": "de", "time_zone": "Europe/Vienna"}
UNKNOWN = {"language": None, "time_zone": None}


def held(count):
    return plural(count, "You hold {count} YES share to sell.", "You hold {count} YES shares to sell.")


@pytest.mark.parametrize(
    ("language", "count", "said"),
    [
        ("en", 1200, "You hold 1,200 YES shares to sell."),
        ("de", 1, "Sie können 1 JA-Anteil verkaufen."),
        ("de", 1200, "Sie können 1.200 JA-Anteile verkaufen."),
        ("es", 0, "Tienes 0 acciones del SÍ para vender."),
        ("fr", 0, "Vous avez 0 part OUI à vendre."),
        ("zh", 2, "您可卖出的“是”份额为 2 份。"),
    ],
)
def test_plurals_and_numbers_are_the_readers(language, count, said):
    assert Reader(language).say(held(count)) == said


def test_an_instant_is_in_the_readers_zone_and_a_name_stays_text():
    assert Reader("de", "Europe/Vienna").say(sentence("It closes on {when}.", when=NOON)) == (
        "Sie schließt am 09.03.2030, 13:00 Mitteleuropäische Normalzeit."
    )
    for language in LANGUAGES:
        assert "{when} {0.real}" in Reader(language).say(sentence("Hello {name},", name="{when} {0.real}"))


def test_a_refusal_keeps_its_parameters_between_processes():
    assert pickle.loads(pickle.dumps(Conflict("code", held(3)))).message.parameters == {"count": 3}


def test_pseudonyms_without_english_are_all_different():
    designs = [Design(name="A", seed=3, language=language) for language in (None, "zh")]
    assert len({pseudonym_for(design, number) for design in designs for number in range(4000)}) == 8000


def test_a_refusal_gains_its_parameters_and_is_otherwise_as_it_was(server):
    study = Study(server, language="fr").open()
    [person] = study.invite()
    person.buy(study.markets[0], "yes", 2)
    sale = {"side": "yes", "shares": 5, "action": "sell"}
    refused = person.ask("order", study.markets[0], **sale)
    assert {key: refused[key] for key in refused.keys() - {"type", "id"}} == {
        "code": "not_enough_shares",
        "message": "You hold 2 YES shares to sell.",
        "template": "You hold {count} YES share to sell.",
        "parameters": {"count": 2},
    }
    purchase = {"type": "order", "id": "1", "market_id": "practice", "side": "yes", "shares": 5, "max_cost_micros": 1}
    costly = person.send("/practice", {"instructions": [purchase]}).json()
    amount = costly["parameters"]["amount"]
    assert costly["message"] == f"That now costs {amount:.2f} credits; your limit was 0.00 credits."
    assert person.fetch("/markets/none").json().keys() == {"code", "message"}


def test_a_locale_is_noted_after_consent_and_erased_with_the_person(server):
    [person] = Study(server, consent="Agreed?").open().invite()

    def note(**locale):
        return person.client.put(f"/me/{person.id}/locale", json=locale)

    ok(note(**VIENNA))
    assert person.get()["locale"] == UNKNOWN
    person.post("/consent", {"version": person.get()["consent_version"]})
    ok(note(**VIENNA))
    ok(note(language=None))
    for bad in ({"language": "xx"}, {"time_zone": "../etc/passwd"}, {"time_zone": "Europe"}):
        assert refusal(note(**bad)) == "invalid_request"
    assert person.get()["locale"] == VIENNA
    ok(server.admin.post(f"/participants/{person.id}/erase"))
    with closing(Database(server.settings.database)) as database, database.read() as connection:
        assert load_participant(connection, person.id).reader(Design(name="A")) == Reader("en", "UTC")
