"""Users' files on the dashboard: shown as they were read, and nothing lost while they are on their way."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.browser.researcher import cells, confirm, create_study, do, follow, press, rows, section, sign_in, unfold
from tests.support.models import as_csv, make_table, upload
from tests.support.studies import Study, ok
from tests.support.waiting import wait_for

CASES = Path(__file__).parents[1] / "data" / "cases"


def picture(name):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), "teal").save(file, "PNG")
    return {"name": name, "mimeType": "image/png", "buffer": file.getvalue()}


def items_of(server, study_id):
    markets = ok(server.admin.get(f"/studies/{study_id}/markets"))["markets"]
    return [ok(server.admin.get(f"/markets/{market['id']}/item")) for market in markets]


def test_an_unknown_outcome_is_mapped_and_a_roster_gets_its_encoding(server, page):
    study = Study(server, [{"item_id": name, "question": f"{name}?"} for name in ("rain", "strike", "merger")]).open()
    sign_in(page, server, study.path)
    press(page, "Resolve from a file")
    wrong = {"name": "items.csv", "mimeType": "", "buffer": b"id,urgent\nrain,no\nstrike,yes\n"}
    page.get_by_label("Choose a table of outcomes").set_input_files(wrong)
    expect(page.get_by_role("dialog")).to_contain_text("the outcomes in urgent")
    press(page, "Another file or column")
    page.get_by_label("Choose a table of outcomes").set_input_files(CASES / "third-outcome.csv")
    expect(page.get_by_role("button", name="Resolve 2 items")).to_be_disabled()
    page.get_by_label("“AMBIGUOUS” means").select_option("Void")
    expect(page.get_by_role("button", name="Resolve 3 items")).to_be_enabled()
    assert [row[-1] for row in cells(page, "Each item's outcome")] == ["Yes", "No", "Void"]
    confirm(page, "Resolve 3 items")
    assert [each["outcome"] for each in items_of(server, study.id)] == ["yes", "no", "void"]

    study = Study(server)
    page.goto(f"{server.url}/admin{study.path}/people")
    press(page, "From a roster")
    page.get_by_label("Choose a roster").set_input_files(CASES / "roster-cp1251.csv")
    expect(rows(page, "The roster").first).to_contain_text("Ìàðèÿ")
    page.get_by_label("Encoding").select_option("cp1251")
    expect(rows(page, "The roster").first).to_contain_text("Мария")
    confirm(page, "Make 2 links")
    assert "Мария Орлова" in [each["name"] for each in study.get("/participants")["participants"]]


def test_roles_changed_quickly_all_hold_and_a_label_is_mapped_and_unset(server, page):
    table = make_table(20).assign(label=["ill", "well", "moved", "fine"] * 5)
    path = f"/datasets/{ok(upload(server.admin, table, label='label', positive='ill'))['id']}"
    sign_in(page, server, path)
    page.get_by_label("moved").uncheck()
    press(page, "Use this label")
    expect(page.get_by_text("10 say no. Not known yet: 5.")).to_be_visible()
    for column, role in (("size", "text"), ("weight", "ignored"), ("size", "group")):
        page.get_by_label(f"Role of {column}").select_option(role)
    page.get_by_label("Label column").select_option("")
    press(page, "Use no label")
    wanted = ["group", "ignored", "feature", "ignored"]
    wait_for(lambda: [column["role"] for column in ok(server.admin.get(path))["columns"]] == wanted)


def test_a_picture_on_its_way_is_waited_for_and_erases_nothing(server, page):
    held = []
    sign_in(page, server, "/studies/new")
    page.route("**/api/v1/pictures", lambda route: held.append(route))
    page.get_by_label("Name").fill("Colours")
    unfold(page, "Description, picture")
    for question in ("Is it teal?", "Is it teal, still?"):
        with page.expect_request("**/api/v1/pictures"):
            page.get_by_label("Picture", exact=True).set_input_files(picture(f"{len(question)}.png"))
        page.get_by_role("textbox", name="Question").fill(question)
        if question == "Is it teal?":
            held.pop().continue_()
            first = page.get_by_role("img", name="The item's picture").get_attribute("src")
            expect(page.get_by_role("textbox", name="Question")).to_have_value(question)
    press(page, "Create study")
    held.pop().continue_()
    expect(page.get_by_role("navigation", name="Study", exact=True)).to_be_visible()
    [item] = items_of(server, page.url.rpartition("/")[2])
    assert item["question"] == "Is it teal, still?" and item["picture_id"] not in first


def test_a_tables_rows_get_pictures_and_show_the_chosen_columns(server, page):
    table = make_table(2).assign(file=["a", "b.png"])
    sign_in(page, server, "/studies/new")
    page.get_by_label("Name").fill("Parcels")
    page.get_by_text("From a table").click()
    page.get_by_label("Upload a table").set_input_files(CASES / "third-outcome.csv")
    press(page, "Upload another")
    page.get_by_label("Upload a table").set_input_files({"name": "t.csv", "mimeType": "", "buffer": as_csv(table)})
    page.get_by_role("textbox", name="Question").fill("Is parcel {#} large?")
    unfold(page, "Pictures")
    page.get_by_label("Picture column").select_option("file")
    page.get_by_label("The rows' pictures").set_input_files([picture("a.png"), picture("B.png")])
    unfold(page, "Columns that people see")
    page.get_by_role("checkbox", name="weight").uncheck()
    study_id = create_study(page)
    found = items_of(server, study_id)
    assert len({each["picture_id"] for each in found} - {None}) == 2
    assert [feature["label"] for feature in found[0]["features"]] == ["size", "colour"]

    page.goto(f"{server.url}/admin/studies/{study_id}/design")
    page.get_by_role("checkbox", name="weight").check()
    press(page, "Show these columns")
    wait_for(lambda: len(items_of(server, study_id)[0]["features"]) == 3)


def test_a_table_uploaded_again_keeps_its_roles_and_says_what_it_could_not_change(server, model_id, page):
    def loans(*lines):
        return {"name": "loans.csv", "mimeType": "", "buffer": "\n".join(["loan,n_debts,risk", *lines]).encode()}

    sign_in(page, server, "/datasets")
    page.get_by_label("Upload a table").set_input_files(loans("L-17,3,0.62", "L-18,1,0.35", "L-19,2,"))
    for column, role in {"risk": "forecast", "loan": "id"}.items():
        with page.expect_response(lambda reply: reply.request.method == "PATCH"):
            page.get_by_label(f"Role of {column}").select_option(role)
    expect(page.get_by_label("Label column")).not_to_have_value("risk")
    follow(page, "Ask about these rows")
    expect(page.get_by_label("Bots", exact=True)).to_have_value("")
    expect(page.get_by_text("“risk” trade as an outside model")).to_be_visible()
    page.get_by_label("Name").fill("Loans")
    page.get_by_role("textbox", name="Question").fill("Will {loan} default?")
    create_study(page)
    do(page, "Open markets")

    follow(page, "Add items")
    page.get_by_text("From a table").click()
    page.get_by_label("Upload a table").set_input_files(loans("L-17,3,0.7", "L-18,1,0.35", "L-20,4,0.3"))
    page.get_by_role("textbox", name="Question").fill("Will {loan} default?")
    press(page, "Add 3 items")
    expect(page.get_by_text("L-17 kept the earlier forecasts.")).to_be_visible()
    expect(rows(page, "Markets")).to_have_count(4)
    follow(page, "Will L-20 default?")
    expect(section(page, "Item").get_by_role("term")).to_have_text(["Number of debts"])
