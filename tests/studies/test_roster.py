from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from hybridmarket.studies.export.details import exportable
from hybridmarket.studies.people.roster import read_roster
from tests.support.studies import Person, Study, ok, refusal, table


def send(study, content, step="", **form):
    return study.admin.post(f"{study.path}/participants/roster{step}", files={"file": ("r.csv", content)}, data=form)


@pytest.mark.parametrize(
    "content",
    [
        b"Student Name,Student ID,Email\nAda Roe,7,a@example.org\n",
        b"Student's first name,Student surname,Course name,Email\nAda,Roe,Logic,a@example.org\n",
        "Name,Email\nAda\N{NO-BREAK SPACE}Roe,a@example.org\n```\n".encode(),
    ],
)
def test_a_name_is_found_under_a_longer_heading(content):
    assert [each.name for each in read_roster(content)] == ["Ada Roe"]


@pytest.mark.parametrize(
    "headings",
    ["Supervisor email,Email", "Parent e-mail,School email", "Office email,Work email", "Correo del tutor,Correo"],
)
def test_the_address_is_the_persons_own(shared_server, headings):
    file = f"Name,{headings}\nAda,boss@example.org,ada@example.org\nBo,boss@example.org,bo@example.org\n".encode()
    preview = ok(send(Study(shared_server, []), file, "/preview"))
    assert [row["email"] for row in preview["people"]] == ["ada@example.org", "bo@example.org"]
    assert f"read from '{headings.split(',')[1]}'" in preview["notes"][0]


def test_an_address_written_another_way_is_the_same_person(shared_server):
    study = Study(shared_server, [])
    ok(send(study, b"email\nada@example.org\n"))
    assert refusal(send(study, b"email\nAda Roe <Ada@example.org>\n")) == "already_enrolled"
    assert refusal(study.send("/participants", {"roster": [{"email": "mailto:ada@example.org"}]})) == "repeated_email"


@pytest.mark.parametrize("free_text", [False, True])
def test_names_in_any_language_and_other_peoples_addresses_are_not_exported(free_text):
    surnames = ["Garcia", "Garcia", "Garcia", "Roe", "Poe", "Low", "Coe"]
    details = {
        str(number): {"Apellido": name, "姓": name, "Cognome": name, "Tutor": "boss@example.org", "Field": "law"}
        for number, name in enumerate(surnames)
    }
    names = {person: f"a.{row['Cognome']}" if free_text else "" for person, row in details.items()}
    assert {heading for _, heading, _ in exportable(details, names, free_text=free_text)} == {"Field"}


def test_a_roster_is_shown_as_read_before_anyone_is_enrolled(shared_server):
    study, file = Study(shared_server, []), (Path(__file__).parents[1] / "data/cases/roster-cp1251.csv").read_bytes()
    preview = ok(send(study, file, "/preview"))
    assert preview["people"][0]["name"] == "Ìàðèÿ Îðëîâà" and "name its encoding" in preview["notes"][0]
    assert study.get("/participants")["total"] == 0
    assert ok(send(study, file, encoding="cp1251"))[0]["name"] == "Мария Орлова"


def test_a_roster_uploaded_again_gives_links_only_to_the_new(shared_server):
    study, file = Study(shared_server, []), b"name,email\nAda,\nBo,bo@example.org\nLi,\nLi,\n"
    assert len(ok(send(study, file))) == 4
    assert refusal(send(study, file)) == "already_enrolled"
    longer = file.replace(b"Ada,", b"ada,ada@example.org") + b"Li,\nBo,other@example.org\n"
    assert [row["enrolled"] for row in ok(send(study, longer, "/preview"))["people"]] == [True] * 4 + [False] * 2
    assert [each["name"] for each in ok(send(study, longer))] == ["Li", "Bo"]


def test_an_old_roster_does_not_bring_an_erased_person_back_unasked(shared_server):
    study, ada, bo = Study(shared_server, []), b"ada@example.org\n", b"bo@example.org\n"
    erased, _ = ok(send(study, b"email\n" + ada + bo))
    ok(study.admin.post(f"/participants/{erased['id']}/erase"))
    for old in (b"email\n" + ada + bo, b"email\n" + ada):
        assert ok(send(study, old, "/preview"))["erased"] == 1
        assert refusal(send(study, old)) == "may_list_erased"
    assert study.get("/participants")["total"] == 2
    assert ok(send(study, b"email,field\nbo@example.org,law\n")) == []
    assert len(ok(send(study, b"email\ncy@example.org\ndi@example.org\n"))) == 2
    assert len(ok(send(study, b"email\n" + bo + b"ed@example.org\n", without_erased="true"))) == 1


def test_a_rosters_arms_are_kept_and_the_rest_are_drawn_to_level_them(shared_server):
    study = Study(shared_server, [], arms=[{"name": "With bots"}, {"name": "Control"}])
    file = b"name,Arm\nAda,control\nBo,\nCy, CONTROL\nDi,\n"
    for step in ("/preview", ""):
        refused = send(study, file + b"Ed,placebo\n", step)
        assert refusal(refused) == "unknown_arm" and "Ed in the arm 'placebo'" in refused.json()["message"]
    assert [each["arm"] for each in ok(send(study, file))] == ["Control", "With bots"] * 2
    assert refusal(send(study, b"name,arm\nAda,withbots\n")) == "arm_assigned"


def test_a_roster_sets_languages_and_time_zones_and_names_those_that_it_cannot(shared_server):
    file = "name,Language,Time zone\nAda,Español,europe/madrid\nBo,pt-BR,\nCy,German,Mars\nDi,Italian,\n".encode()
    locales = [(each.language, each.time_zone) for each in read_roster(file)]
    assert locales == [("es", "Europe/Madrid"), ("pt", None), ("de", None), (None, None)]
    study = Study(shared_server, [])
    zone, language = ok(send(study, file, "/preview"))["notes"]
    assert "Row 4 has 'Mars'" in zone and "Row 5 has 'Italian'" in language
    assert Person(study, **ok(send(study, file))[0]).get()["locale"]["language"] == "es"


def test_other_columns_are_shown_exported_without_what_identifies_and_erased(shared_server):
    file = b"""Name,Student ID,Matrikel,Contact,Known as,Course name,Field,Years
Ada Roe,a7,0012345,@ada,Dr Roe,Logic,law,3
Bob Poe,b8,0012346,bob@home.example,Bob,Logic,Law,11
Cyd Low,c9,0012347,,Cyd L,Logic,law,7.5
Dee Coe,d1,0012348,,Dee,Logic,botany,
"""
    study = Study(shared_server, [])
    ada, *_ = ok(send(study, file))
    details = study.get("/participants")["participants"][0]["details"]
    assert len(details) == 7 and details["Matrikel"] == "0012345"

    def exported(**query):
        return Counter((row["column"], row["value"].lower()) for row in table(study.export(**query), "roster.csv"))

    groups = Counter({("Course name", "logic"): 4, ("Field", "law"): 3})
    assert exported() == groups
    assert exported(free_text=True) - groups == Counter([("Field", "botany"), *product(["Years"], ["3", "11", "7.5"])])
    ok(study.admin.post(f"/participants/{ada['id']}/erase"))
    assert study.get("/participants")["participants"][0]["details"] == {}
    assert exported() == {("Course name", "logic"): 3}
