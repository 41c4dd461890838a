import pytest
from websockets import ConnectionClosed

from hybridmarket.errors import Refusal
from hybridmarket.store.tables import whole_schema
from hybridmarket.studies.people.roster import read_roster
from tests.support.studies import Person, Study, item, ok, refusal
from tests.support.waiting import wait_for

AWKWARD = '=cmd("x"), <script>\n"quoted"'


def everything_stored(server):
    with server.database.read() as connection:
        return str([connection.execute(table.select()).all() for table in whole_schema().tables.values()])


@pytest.mark.parametrize(
    "content",
    [
        "name,email\nZoë Roe,zoe@example.org\n".encode(),
        "Class list\n\nE-Mail ;Full Name\n zoe@example.org;Zoë Roe\n\n".encode("cp1252"),
        "First name\tLast name\tEmail address\tYear\r\nZoë\tRoe\tzoe@example.org\t2\r\n".encode("utf-16"),
        "Student,Name,First name,Email (work),Mailing list\n1001,Roe,Zoë,zoe@example.org,yes\n".encode(),
    ],
)
def test_a_roster_is_read_as_people_save_it(content):
    assert [(each.name, each.email) for each in read_roster(content)] == [("Zoë Roe", "zoe@example.org")]


def test_a_name_that_looks_like_an_empty_cell_or_a_total_is_a_name():
    people = read_roster(b"First name,Last name,Email\nNa,Li,n/a\nNan,Null,nan@example.org\nSum,Chan,n/a\n")
    assert [each.name for each in people] == ["Na Li", "Nan Null", "Sum Chan"]
    assert [each.email for each in people] == [None, "nan@example.org", None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"a@example.org\nb@example.org\n", "headed name"), (b"name,year\nAda,1\n,2\n", "Row 3 has neither")],
)
def test_a_bad_roster_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_roster(content)


def test_a_roster_gives_links_once_and_nobody_two(server):
    study = Study(server)
    file = {"file": ("roster.csv", b"name,email\nAda,ada@example.org\nBo,bo@example.org\n")}
    invited = ok(server.admin.post(f"/studies/{study.id}/participants/roster", files=file))
    assert [each["name"] for each in invited] == ["Ada", "Bo"]
    assert refusal(study.send("/participants", {"roster": [{"email": "ADA@example.org"}]})) == "repeated_email"
    assert refusal(study.send("/participants", {})) == "count_or_roster"
    assert [row["id"] for row in study.get("/participants", q="bo@")["participants"]] == [invited[1]["id"]]
    stored = everything_stored(server)
    assert invited[0]["token"] not in stored
    assert "127.0.0.1" not in stored.replace(repr(server.url), "", 1)  # The server notes its own address.


def test_awkward_text_stays_text(server):
    study = Study(server, [item(question=AWKWARD)], name=AWKWARD).open()
    person = Person(study, **study.post("/participants", {"roster": [{"name": AWKWARD}]})[0])
    person.forecast(study.markets[0], 0.6, rationale=AWKWARD)
    assert study.get("/participants")["participants"][0]["name"] == person.get()["study"]["name"] == AWKWARD
    assert person.get("/markets")["markets"][0]["question"] == AWKWARD
    assert person.get(f"/markets/{study.markets[0]}/rationales")[0]["text"] == AWKWARD
    assert "\n" not in server.admin.get(f"/studies/{study.id}/design").headers["content-disposition"]


def test_a_reissued_link_keeps_the_place_and_ends_the_old_one(server):
    study = Study(server).open()
    person, unused = study.invite(2)
    person.buy(study.markets[0])
    with person.connect() as old:
        again = Person(study, **ok(server.admin.post(f"/participants/{person.id}/reissue")))
        with pytest.raises(ConnectionClosed, match="4401"):
            old.expect("fill")
    assert refusal(person.fetch()) == "not_signed_in"
    assert again.get("/portfolio")["holdings"][0]["yes_shares"] == 50
    assert [row["joined"] for row in study.get("/participants")["participants"]] == [True, False]
    assert [each["id"] for each in study.post("/participants/reissue")] == [unused.id]


def test_an_author_is_kept_from_their_own_item_only(any_server):
    study = Study(any_server, [item(0), item(1)]).open()
    [author], (own, other) = study.invite(), study.markets
    exclude = f"/participants/{author.id}/exclude"
    ok(study.admin.post(exclude, json={"item_id": "item-0"}))
    assert [market["id"] for market in author.get("/markets")["markets"]] == [other]
    assert refusal(author.fetch(f"/markets/{own}")) == "market_not_found"
    assert author.ask("order", own, side="yes", shares=1)["type"] == "refusal"
    assert study.get("/participants")["participants"][0]["excluded_items"] == ["item-0"]
    ok(study.admin.post(exclude, json={"item_id": "item-0", "excluded": False}))
    author.buy(own)


def test_exclusion_can_be_taken_back_and_withdrawal_cannot(server):
    study = Study(server, debrief="Thank you.").open()
    [person], [market] = study.invite(), study.markets
    exclude = f"/participants/{person.id}/exclude"
    ok(server.admin.post(exclude))
    assert (person.get()["step"], refusal(person.fetch("/markets"))) == ("excluded", "not_admitted")
    assert person.ask("order", market, side="yes", shares=1)["type"] == "refusal"
    ok(server.admin.post(exclude, json={"excluded": False}))
    person.buy(market)

    left = person.post("/withdraw")
    assert (left["step"], left["debrief"]) == ("withdrawn", "Thank you.")
    assert refusal(server.admin.post(exclude, json={"excluded": False})) == "participant_left"


def test_withdrawing_stops_ones_autopilot(server):
    study = Study(server).open()
    (leaver, other), [market] = study.invite(2), study.markets
    leaver.forecast(market, 0.9, autopilot={"probability": 0.9})
    leaver.post("/withdraw")
    fill = other.buy(market, "no", 300)
    study.post("/close")
    assert ok(server.admin.get(f"/markets/{market}"))["price"] == fill["price"]


def test_erasing_leaves_no_identity_or_words_and_a_ledger_that_replays(any_server):
    study = Study(any_server, exit_questions=[{"question": "Anything else?"}]).open()
    roster = [{"name": "Secret Name", "email": "secret@example.org"}]
    person, [market] = Person(study, **study.post("/participants", {"roster": roster})[0]), study.markets
    person.buy(market, probability=0.7, rationale="A secret reason")
    person.post("/finish", {"answers": ["A secret answer"]})
    trades = ok(study.admin.get(f"/markets/{market}/trades"))
    assert everything_stored(any_server).lower().count("secret") == 4

    ok(study.admin.post(f"/participants/{person.id}/erase"))

    assert "secret" not in everything_stored(any_server).lower()
    assert refusal(person.fetch()) == "not_signed_in"
    assert refusal(study.admin.post(f"/participants/{person.id}/reissue")) == "participant_erased"
    assert ok(study.admin.get(f"/markets/{market}/trades")) == trades
    assert ok(study.admin.post(f"/markets/{market}/replay", json={}))["matches_record"]


def test_the_monitor_shows_who_is_present_and_who_has_not_traded(any_server):
    study = Study(any_server).open()
    trader, watcher, absent = study.invite(3)
    for person in (trader, watcher):
        ok(any_server.client().post("/join", json={"token": person.token}))
    trader.buy(study.markets[0])

    def only(which):
        return [row["id"] for row in study.get("/participants", only=which)["participants"]]

    with watcher.connect() as page:
        wait_for(lambda: only("present") == [watcher.id])
        total = study.get("/monitor")["total"]
        study.post("/announcements", {"text": "Two minutes left."})
        assert page.expect("announcement")["text"] == "Two minutes left."
    assert total == {"arm": None, "enrolled": 3, "joined": 2, "present": 1, "traded": 1, "finished": 0}
    assert (only("not_traded"), only("not_joined")) == ([watcher.id, absent.id], [absent.id])
    assert absent.get()["announcements"] == study.get("/monitor")["announcements"] != []


def test_the_count_of_answers_follows_trades_and_probabilities_in_either_order(any_server):
    study = Study(any_server, [item(number) for number in range(3)]).open()
    ada, _ = study.invite(2)
    first, second, third = study.markets

    def counts():
        each = [row["answered"] for row in study.get("/participants")["participants"]]
        assert study.get("/coverage")["answered"] == sum(each)
        return each

    assert counts() == [0, 0]
    for act, expected in [
        (lambda: ada.buy(first), 1),
        (lambda: ada.forecast(first, 0.7), 1),
        (lambda: ada.forecast(second, 0.7), 2),
        (lambda: ada.buy(second), 2),
        (lambda: ada.buy(third), 3),
    ]:
        act()
        assert counts() == counts() == [expected, 0]
