"""The explorer page, in Chromium, against a real gateway."""

import csv
import re
from urllib.parse import parse_qs, urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium
from polyseme import Client
from tests.made import random_matrix, text_with_homonym, topical_text, write_vector_file
from tests.processes import eventually, program

MARKUP = "<img/src=x/onerror=alert(1)>"
PATIENCE = 240_000  # Milliseconds.
expect.set_options(timeout=PATIENCE)


@pytest.fixture
def browser():
    """For one test, since Playwright's event loop is in the way of any other."""
    program("chromium")
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser, gateway):
    """It fails the test if a script fails, markup runs, or another host is asked for anything."""
    page, faults = browser.new_page(base_url=gateway.http), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    own = (gateway.http, "blob:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    assert faults == []


def visit(page, view, **given):
    page.goto(f"/#/{view}?{urlencode(given)}")


def noted(page, name):
    return parse_qs(page.url.partition("?")[2]).get(name, [""])[0]


def test_a_word_is_found_by_keyboard_and_shown_whole(page):
    expected = Client().predict_polysemy("python")
    page.goto("/")
    page.get_by_role("combobox", name="Word").press_sequentially("Pytho")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_have_text("python")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("python")
    for text in (
        f"Ambiguous: {len(expected.senses)} senses.",
        f"About {expected.sense_count:.1f} the dictionary lists {expected.dictionary_senses}",
        f"The 80% interval is {expected.interval()}.",
        f"The probability of several is {expected.probability:.2f}",
        f"Topological polysemy: {expected.tps:.1f}",
    ):
        expect(page.locator("main")).to_contain_text(text)
    senses = Client().senses("python").senses
    cards = page.locator(".sense:visible")
    expect(cards.get_by_role("heading")).to_have_text([sense.label for sense in senses])
    expect(cards.locator(".definition")).to_have_text([sense.definition for sense in senses])
    first = senses[0]
    for text in (f"{first.share:.0%} of the uses", first.examples[0].text, first.id):
        expect(cards.first).to_contain_text(text)
    expect(cards.locator("blockquote b").first).to_have_text(re.compile("^python", re.IGNORECASE))
    expect(page.get_by_role("img", name="49 bars").locator("rect")).to_have_count(49)

    [language] = [n for n, one in enumerate(senses, 1) if "programming" in one.definition]
    page.locator(f".neighbourhood a.sense-{language}", has_text=re.compile("perl$")).click()
    expect(page.locator("h1")).to_have_text("perl")
    page.go_back()
    page.reload()
    expect(page.locator("h1")).to_have_text("python")


def test_a_phrase_without_a_vector_has_main_and_rare_senses_but_no_prediction(page):
    senses = Client().senses("take off", all=True).senses
    main = [sense.definition for sense in senses if not sense.rare]
    visit(page, "word", word="take off")
    expect(page.locator(".definition:visible")).to_have_text(main)
    expect(page.locator(".sense").first).to_contain_text("from the dictionary")
    expect(page.locator(".predicted")).to_contain_text("no vector")
    expect(page.get_by_role("heading", name="Neighbourhood")).to_have_count(0)
    page.get_by_text(f"{len(senses) - len(main)} rare senses").click()
    expect(page.locator(".definition:visible")).to_have_text([one.definition for one in senses])

    visit(page, "word", word="take off", sense=senses[-1].id)
    expect(page.locator(".sense[aria-current]")).to_contain_text(senses[-1].definition)
    expect(page.locator(".sense[aria-current]")).to_be_in_viewport()


def test_a_form_of_several_lemmas_lists_the_senses_of_each(page):
    visit(page, "word", word="leaves")
    for lemma in ("leaf", "leave"):
        group = page.locator(f".senses > h3:has(a:text-is('{lemma}')) + .cards")
        expect(group).to_be_visible()
        assert set(re.findall(r"(\w+)#\d", group.inner_text())) == {lemma}


def test_errors_say_what_to_do(page):
    visit(page, "word", word="soluton")
    page.get_by_role("alert").get_by_role("link", name="solution", exact=True).click()
    expect(page.locator("h1")).to_have_text("solution")
    visit(page, "terms", model="none")
    expect(page.get_by_role("alert")).to_contain_text('There is no model "none"')

    held = []
    page.route("**/v1/profile*", lambda route: held.append(route), times=1)
    visit(page, "word", word="bank")
    expect(page.get_by_role("status")).to_have_text("Loading…")
    while not held:
        page.wait_for_timeout(20)
    held[0].abort()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("h1")).to_have_text("bank")


def test_a_text_with_markup_is_marked_and_stays_text(page):
    text = f"🎸 {MARKUP} <b>A</b> crane lifted the steel beams.\nCranes nest in the marsh."
    uses = Client().disambiguate_text(text)
    visit(page, "text")
    page.get_by_label("Text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".use")).to_have_text([text[use.start : use.end] for use in uses])
    assert [mark.get_attribute("data-sense") for mark in page.locator(".use").all()] == [
        use.sense.label.replace("_", " ") + "?" * (not use.decided) for use in uses
    ]
    page.reload()
    assert page.locator(".passage").text_content() == text
    assert page.locator("main img, main b").count() == 0


def test_a_mark_gives_its_definition_on_hover_and_on_focus_and_leads_to_its_sense(page, gateway):
    visit(page, "text")
    page.get_by_role("link", name="Try a sample").click()
    sample = page.get_by_label("Text").input_value()
    first, *_, last = Client(gateway.grpc).disambiguate_text(sample)
    marks = page.locator(".use")
    marks.first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text(first.sense.definition)
    marks.last.focus()
    expect(marks.last).to_have_accessible_description(re.compile(last.sense.id))
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator(".sense[aria-current] .definition")).to_have_text(last.sense.definition)


def test_senses_from_vectors_are_named_by_words_and_a_guess_is_shown_as_one(page, jargon, tmp_path):
    trained, topics = jargon
    Client().export(path := tmp_path / "vectors.txt", model=trained)
    model = Client().import_vectors(path, "jargon-vectors").name
    text = " ".join([*topics[1][:4], "crane"])
    sense = Client().disambiguate("crane", text, model=model).sense
    assert sense.words[0] in topics[1]
    visit(page, "text", model=model, text="Crane.")
    page.locator(".use.undecided").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Undecided")
    expect(page.locator("tbody")).to_contain_text("1 undecided")
    visit(page, "text", model=model, text=text)
    mark = page.locator(".use:not(.undecided)", has_text="crane")
    expect(mark).to_have_attribute("data-sense", sense.words[0])
    mark.click()
    for part in (", ".join(sense.words), "of the vector", "found in the vectors"):
        expect(page.locator(".sense[aria-current]")).to_contain_text(part)
    expect(page.locator(".definition, details")).to_have_count(0)


def test_a_text_is_in_an_address_only_when_the_reader_shares_it(page, browser):
    text, visited = "He caught a confidential bass & more.", []
    page.on("framenavigated", lambda frame: visited.append(frame.url))
    visit(page, "text")
    page.get_by_label("Text").fill(text)
    page.get_by_role("button", name="Mark the senses").click()
    expect(page.locator(".passage")).to_have_text(text)
    page.locator(".use", has_text="bass").click()
    page.go_back()
    page.get_by_role("button", name="Make a link").click()
    assert visited
    assert "confidential" not in repr(visited)

    other = browser.new_page()
    other.goto(page.get_by_label("Copy this link").input_value())
    expect(other.locator(".passage")).to_have_text(text)
    assert "confidential" not in other.url


def test_terms_are_filtered_paged_and_saved(page):
    ranked = [one.word for one in Client().ambiguous(20_000, only_terms=True)]
    terms = page.locator(".terms td:first-child")
    visit(page, "terms")
    page.get_by_role("button", name="Show more").click()
    expect(terms).to_have_text([word.replace("_", " ") for word in ranked[:100]])
    terms.nth(70).get_by_role("link").click()
    expect(page.locator(".neighbourhood")).to_be_visible()
    page.go_back()
    expect(terms.nth(70).get_by_role("link")).to_be_focused()
    expect(terms.nth(70)).to_be_in_viewport()
    page.get_by_label("Only terms that contain").fill("BASS")
    kept = [word for word in ranked if "bass" in word]
    expect(terms).to_have_text([word.replace("_", " ") for word in kept])
    assert noted(page, "filter") == "BASS"
    with page.expect_download() as saving:
        page.get_by_role("button", name="Download as CSV").click()
    with saving.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert [row["word"] for row in csv.DictReader(file)] == kept


def test_an_analogy_is_solved(page):
    visit(page, "analogy")
    page.get_by_role("link", name="France is to Paris").click()
    expect(page.locator("h1")).to_contain_text("japan is to tokyo")


def test_the_map_finds_moves_and_keeps_its_view(page):
    def picture():
        page.wait_for_timeout(300)
        return page.locator("canvas").evaluate("canvas => canvas.toDataURL()")

    visit(page, "map")
    canvas = page.get_by_role("application", name="A map of 50,000 words")
    expect(canvas).to_be_visible()
    by_cluster = picture()
    page.get_by_label("Colour by").select_option("ambiguity")
    eventually(lambda: picture() != by_cluster, 30)
    page.get_by_role("combobox", name="Find a word").fill("Guitar")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("zoom="))
    canvas.press("Enter")
    expect(page.locator(".chosen a")).to_have_text("guitar")
    for move, name in (("+", "zoom"), ("ArrowLeft", "x")):
        before = noted(page, name)
        canvas.press(move)
        page.wait_for_url(lambda _, name=name, before=before: noted(page, name) != before)
    before = noted(page, "y")
    canvas.drag_to(canvas, source_position={"x": 99, "y": 99}, target_position={"x": 99, "y": 200})
    page.wait_for_url(lambda _: noted(page, "y") != before)
    page.reload()
    expect(page.get_by_label("Colour by")).to_have_value("ambiguity")
    expect(page.locator(".chosen a")).to_have_text("guitar")


def start_model(page, kind, file, name, words=None, column=""):
    visit(page, "models")
    page.get_by_role("radio", name=f"{kind}:").check()
    page.get_by_label("Files").set_input_files(file)
    if words:
        page.get_by_label("Word list").set_input_files(words)
    if column:
        page.get_by_label("Text column").fill(column)
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("button", name="Upload and start").click()


def test_an_uploaded_corpus_becomes_the_model(page, tmp_path, name):
    (file := tmp_path / "<i>jargon.txt").write_text(text_with_homonym()[0] + " " * (1 << 18))
    assert file.stat().st_size > 1 << 20  # So it goes in several pieces.
    start_model(page, "Text", file, name)
    expect(page.get_by_role("button", name="Cancel the job")).to_be_visible()
    page.get_by_role("link", name="See its ambiguous terms").click()
    expect(page.get_by_label("Model")).to_have_value(name)
    expect(page.locator(".terms tr", has_text="crane").first).to_contain_text("<i>jargon.txt, line")
    start_model(page, "Text", file, name)
    expect(page.get_by_role("alert")).to_contain_text("tick Replace")


def test_a_matrix_is_imported_with_its_word_list(page, tmp_path, name):
    np.save(matrix := tmp_path / "matrix.npy", random_matrix(3))
    (words := tmp_path / "words.txt").write_text("cat\ndog\ncow\n")
    start_model(page, "Vectors", matrix, name)
    expect(page.get_by_role("alert")).to_contain_text("no words. Give them with “Word list”")
    start_model(page, "Vectors", matrix, name, words)
    expect(page.get_by_text("is ready, with 3 words")).to_be_visible()


def test_a_table_with_two_columns_of_prose_is_read_once_one_is_named(page, tmp_path, name):
    rows = "".join(f"{line},{line}\n" for line in topical_text(300).splitlines())
    (tmp_path / "a.csv").write_text(f"pros,cons\n{rows}")
    start_model(page, "Text", tmp_path / "a.csv", name)
    expect(page.get_by_role("alert")).to_contain_text('"pros", "cons". Name one with “Text column”')
    start_model(page, "Text", tmp_path / "a.csv", name, column="cons")
    expect(page.get_by_role("status")).to_contain_text(f"{name} is ready")


def test_a_job_can_fail_or_be_cancelled(page, tmp_path, name):
    (tmp_path / "text.txt").write_text(topical_text(9000))
    start_model(page, "Vectors", tmp_path / "text.txt", name)
    expect(page.get_by_role("alert")).to_contain_text("text.txt, line 1")
    start_model(page, "Text", tmp_path / "text.txt", name)
    page.get_by_role("button", name="Cancel the job").click()
    expect(page.get_by_role("alert")).to_contain_text("cancelled")


def test_a_word_that_is_markup_stays_text_in_every_view(page, tmp_path, name):
    words = [MARKUP, f"{MARKUP}&amp;#?", *(f"w{number}" for number in range(200))]
    start_model(page, "Vectors", write_vector_file(tmp_path / "v", words, random_matrix(202)), name)
    page.get_by_role("link", name="Open its map").click()
    page.get_by_role("combobox", name="Find a word").fill("<img")
    page.get_by_role("option", name=words[1]).click()
    page.locator(".chosen a").click()
    expect(page.locator("h1")).to_have_text(words[1])
    visit(page, "analogy", model=name, a=MARKUP, b="w1", c=f"{MARKUP}?")
    expect(page.get_by_role("alert")).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0


def test_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    for view in ("word", "text", "terms", "map", "analogy", "models"):
        visit(page, view, word="bank", text="A bass. " + "x" * 99, a="man", b="king", c="woman")
        expect(page.locator("nav [aria-current]")).to_have_text(view.title())
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view


def test_another_user_is_asked_for_no_key_since_none_would_help(page):
    refusal = {"error": {"reason": "PERMISSION_DENIED", "message": "It answers only its owner."}}
    page.route("**/v1/**", lambda route: route.fulfill(status=403, json=refusal))
    visit(page, "word", word="bank")
    expect(page.get_by_text("It answers only its owner.").first).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_page_asks_for_a_key_and_for_a_better_one(browser, secured, tmp_path):
    def answer(reason, key):
        expect(page.get_by_role("dialog")).to_contain_text(reason)
        page.get_by_label("Key", exact=True).fill(key)
        page.keyboard.press("Enter")

    file = write_vector_file(tmp_path / "v", ["a", "b", "c"], random_matrix(3))
    page = browser.new_page(base_url=secured.http, ignore_https_errors=True)
    visit(page, "word", word="bank")
    answer("only to a key", "guess")
    answer("wrong", "secret-read")
    page.wait_for_selector("h1")
    page.reload()
    expect(page.locator("h1")).to_have_text("bank")
    start_model(page, "Vectors", file, "small")
    answer("read-only", "secret-own")
    expect(page.get_by_role("status")).to_contain_text("small is ready")
    assert "secret-own" not in page.url
