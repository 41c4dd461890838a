"""Participants who read no English."""

import gzip
import json
import re

from playwright.sync_api import expect

from hybridmarket.api.screens import STATIC
from tests.browser.chromium import assert_accessible
from tests.browser.forecaster import button, enter, holding
from tests.support.studies import Study, item
from tests.support.waiting import wait_for
from translations.catalogues import TRANSLATED, read

PHONE = 360
MOST_SCRIPT_BYTES = 250_000

# Keeps all that was ever shown or offered to a screen reader, however briefly.
WATCH = """
window.shown = new Set();
new MutationObserver(() => {
    const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node; (node = walker.nextNode()); ) {
        if (node.data && !node.parentElement.closest("style, script, noscript")) shown.add(node.data);
        for (const name of ["aria-label", "aria-valuetext", "title", "placeholder", "alt"])
            if (node.hasAttribute?.(name)) shown.add(node.getAttribute(name));
        if (node.validationMessage) shown.add(node.validationMessage);
    }
}).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
"""
DATE_WORDS = "ene feb mar abr may jun jul ago sept oct nov dic lun mié jue vie sáb dom utc gmt"

FEATURES = {"size": "tamaño", "weight": "peso", "colour": "color"}
ITEMS = [
    item(0, question="¿Lloverá mañana?", features={"size": 4.5, "weight": 10}, criteria="Según el observatorio."),
    {"item_id": "color", "question": "¿Qué color gana?", "options": ["Rojo", "Verde", "Azul"]},
    {"item_id": "altura", "question": "¿Cuánto crecerá?", "range": {"min": 0, "max": 5, "unit": "m"}},
]
OWN_WORDS = {
    "name": "Tiempo y cosechas",
    "consent": "Participas libremente.",
    "instructions": "Lee cada pregunta.",
    "debrief": "Comparamos personas y máquinas.",
    "entry_questions": [{"question": "¿A qué te dedicas?", "choices": ["Estudio", "Trabajo"]}],
    "practice_questions": [{"question": "¿Es Lima una capital?", "answer": True}],
    "exit_questions": [{"question": "¿Qué te pareció?"}],
    "completion_code": "FIN",
}


def words_in(*texts):
    return set(re.findall(r"[^\W\d_]{2,}", " ".join(texts).lower()))


def foreign_words(page, pseudonym):
    """Whatever is neither in the Spanish catalogue nor the researcher's own."""
    forms = [[each.string] if isinstance(each.string, str) else each.string for each in read("es") if each.id]
    catalogue = re.sub(r"\{\w+\}|</?\w+>", " ", " ".join(form for each in forms for form in each))
    own = re.sub(r'"\w+":', "", json.dumps([ITEMS, OWN_WORDS, FEATURES], ensure_ascii=False))
    known = words_in(catalogue, own, DATE_WORDS, pseudonym, "hybridmarket")
    return words_in(*page.evaluate("[...shown]")) - known


def go_to(page, name):
    page.get_by_role("link", name=name).first.click()


def field(page, name):
    return page.get_by_role("textbox", name=re.compile(f"^{name}"))


def trade(page):
    ticket = page.get_by_role("region", name="Operar", exact=True)
    expect(button(ticket, "^Apostar")).to_have_attribute("aria-disabled", "false")
    button(ticket, "^Apostar").click()
    if button(ticket, "¿Seguro").count():
        button(ticket, "¿Seguro").click()
    expect(ticket.get_by_role("status")).to_contain_text("Apostaste")


def test_a_study_in_spanish_shows_no_english_to_an_english_browser(server, model_id, new_page):
    design = {"language": "es", "open_link": True, "seats": 1, "practice_market": True, "feature_labels": FEATURES}
    payments = {"currency": "EUR", "fee_cents": 250, "bonus_cents": 400}
    study = Study(server, ITEMS, model_id=model_id, expected_participants=3, payments=payments, **design, **OWN_WORDS)
    page = new_page(PHONE, locale="en-US", timezone_id="UTC")
    page.add_init_script(WATCH)
    page.goto(f"{server.url}/study/{study.open().code}")
    button(page, "Acepto participar").click()
    page.get_by_label("Trabajo").check()
    button(page, "Continuar").click()
    expect(page.get_by_text("Lee cada pregunta.")).to_be_visible()
    button(page, "Continuar").click()
    page.get_by_label("Mi probabilidad").fill("72,5")
    button(page, "Responder").click()
    expect(page.get_by_role("alert")).to_contain_text("La respuesta es sí")
    button(page, "Continuar").click()

    for name, value, draw, then in [
        ("Mi probabilidad", "60", "Sacar la canica", "Siguiente: varias opciones"),
        ("Lluvia", "45", "Sortear el día", "Siguiente: un número"),
        ("Estimación", "21,5", "Sortear el día", "Ir a los mercados reales"),
    ]:
        field(page, name).fill(value)
        trade(page)
        button(page, draw).click()
        page.get_by_text(then).click()

    go_to(page, "¿Lloverá mañana?")
    expect(page.get_by_role("region", name="Datos")).to_contain_text("4,5")
    page.get_by_label("Mi probabilidad").fill("97")
    amount = field(page, "(Cantidad sugerida|Tu cantidad)")
    amount.fill("1,250")
    expect(page.get_by_text("Eso puede leerse de dos maneras")).to_be_visible()
    amount.fill("0,001")
    expect(page.get_by_text("Eso es menos de lo que cuesta una acción.")).to_be_visible()
    amount.fill("12,5")
    expect(page.get_by_test_id("most-loss")).to_have_text(re.compile(r"^1[12],\d\d$"))
    trade(page)
    page.get_by_role("tab", name="Los bots").click()
    expect(page.get_by_text("Por sí solos, los bots dirían")).to_be_visible()
    assert_accessible(page)
    for question, name, value in [("¿Qué color gana?", "Verde", "55,5"), ("¿Cuánto crecerá?", "Estimación", "2,75")]:
        go_to(page, "Mercados")
        go_to(page, question)
        field(page, name).fill(value)
        trade(page)
        page.get_by_role("tab", name="Vender").click()
        expect(button(page, "^Vender .* por")).to_be_visible()
    go_to(page, "Cartera")
    expect(page.get_by_text("Pendiente, si se vendiera ahora")).to_be_visible()

    for market_id, outcome in zip(study.markets, ["yes", "Verde", 2.5], strict=True):
        study.resolve(market_id, outcome)
    go_to(page, "Resultados")
    expect(page.get_by_text("Resultado: 2,5 m")).to_be_visible()
    go_to(page, "¿Qué color gana?")
    expect(page.get_by_text("La respuesta es Verde")).to_be_visible()
    go_to(page, "Clasificación")
    expect(page.get_by_text("(tú)")).to_be_visible()
    go_to(page, "acerca de este estudio")
    expect(page.get_by_text("Recibes 2,50 € por participar")).to_be_visible()
    button(page, "Retirarme del estudio").click()
    button(page, "Quedarme").click()
    go_to(page, "Terminar el estudio")
    button(page, "^Terminar$").click()
    expect(page.get_by_text("Tu código de finalización")).to_be_visible()

    pseudonym = page.get_by_role("link", name="acerca de este estudio").inner_text()
    assert page.evaluate("document.documentElement.lang") == "es"
    assert foreign_words(page, pseudonym) == set()

    latecomer = new_page(PHONE, locale="en-US")
    latecomer.goto(f"{server.url}/study/{study.code}")
    expect(latecomer.get_by_role("alert")).to_contain_text(re.compile("Todas las plazas|no admite a nadie"))

    # The same check does see English, and an open page follows a change of language.
    study.change(language="en").raise_for_status()
    expect(page.get_by_text("Your completion code")).to_be_visible()
    assert {"your", "completion"} <= foreign_words(page, pseudonym)


def test_a_study_follows_the_browser_and_stays_light_in_every_language(server, new_page):
    study = Study(server, [{"item_id": "n", "question": "Wie hoch?", "range": {"min": 0, "max": 5000}}]).open()
    [person] = study.invite()
    page, scripts = new_page(PHONE, locale="de-AT", timezone_id="Europe/Vienna"), set()
    page.on("request", lambda request: scripts.update(re.findall(r"assets/.*\.js$", request.url)))
    enter(page, person)
    field(page, "Schätzung").fill("1250,5")
    expect(button(page, "auf Ihre Kurve setzen")).to_have_attribute("aria-disabled", "false")
    button(page, "auf Ihre Kurve setzen").click()
    if button(page, r"Sicher\?").count():
        button(page, r"Sicher\?").click()
    expect(page.get_by_text("Ihre Position")).to_be_visible()
    chances = holding(person)["probabilities"]
    assert 0.2 < chances.index(max(chances[1:])) / len(chances) < 0.3
    assert_accessible(page)
    wait_for(lambda: person.get()["locale"] == {"language": "de", "time_zone": "Europe/Vienna"})

    def weight(file):
        return len(gzip.compress(file.read_bytes()))

    catalogues = [file for language in TRANSLATED for file in STATIC.glob(f"assets/{language}-*.js")]
    loaded = {STATIC / name for name in scripts}
    assert [file.name[:2] for file in loaded.intersection(catalogues)] == ["de"]
    first_load = sum(map(weight, loaded.difference(catalogues))) + max(map(weight, catalogues))
    assert first_load < MOST_SCRIPT_BYTES, first_load

    page.goto(server.url)
    page.get_by_role("link", name="Anmeldung für Forschende").click()
    expect(page.locator("html")).to_have_attribute("lang", "en")
