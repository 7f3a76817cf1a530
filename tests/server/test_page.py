"""The page of `serve` and of `review`, in Chromium."""

import json
import re
import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from support.catalogues import shout
from support.cluster import Process, wait_until
from support.judges import marking
from support.programs import require
from support.services import write_engines
from support.serving import OUTPUTS, RIGHT, SOURCE, Server, plain_environment

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a server's page, which must ask nothing of any other, and raise no error."""
    page, faults = browser.new_page(), []

    def open_page(server, place=""):
        page.on(
            "request",
            lambda request: request.url.removeprefix("blob:").startswith(server.url) or faults.append(request.url),
        )
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security" not in line.text or faults.append(line.text))
        page.goto(f"{server.url}/{place}")
        return page

    yield open_page
    page.close()
    assert not faults


def translate(page, text, into="English (United Kingdom)"):
    page.locator("#translate-into").select_option(label=into)
    page.get_by_label("Text to translate").fill(text)
    page.get_by_label("Text to translate").press("Control+Enter")
    return page.locator("#translate")


def combine(page, outputs, source=""):
    page.get_by_role("link", name="Combine outputs").click()
    page.get_by_label("Source, if").fill(source)
    for number, (name, text) in enumerate(outputs.items()):
        page.get_by_label("Engine").nth(number).fill(name)
        page.get_by_label("Its translation").nth(number).fill(text)
    page.get_by_role("button", name="Combine").click()
    return page.locator("#combine")


def test_the_result_comes_first_is_copied_by_keyboard_and_the_text_outlasts_a_reload(visit, server):
    view = translate(page := visit(server), SOURCE)
    expect(view.locator(".translation")).to_have_text(RIGHT)
    expect(view.locator(".translation")).to_be_focused()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.keyboard.press("Tab"), page.keyboard.press("Enter")
    expect(view).to_contain_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == RIGHT
    expect(view.locator(".engines p")).to_have_text(list(OUTPUTS.values()))
    view.get_by_text("How it was made").click()
    expect(view.get_by_text("Legend:")).to_be_visible()
    expect(view.locator(".drawing")).to_contain_text("agreement on word pairs")
    page.reload()
    expect(page.get_by_label("Text to translate")).to_have_value(SOURCE)
    expect(page.locator("#translate-into")).to_have_value("en-GB")


def test_engines_that_fail_are_named_and_total_failure_is_no_result(visit, server, services):
    services["birch"].script.append((500, {}))
    view = translate(page := visit(server), SOURCE)
    expect(view.locator(".engines details", has_text="birch")).to_contain_text("no text: it failed")
    expect(view.locator(".drawing")).to_contain_text("birch (it failed)")
    for service, status in zip(services.values(), (400, 500, 503), strict=True):
        service.script.append((status, {}))
    translate(page, "Ebbe")
    expect(view.get_by_role("alert")).to_contain_text("No engine gave a translation")
    expect(view.locator(".translation")).to_be_hidden()


def test_a_slow_answer_never_replaces_a_newer_one(visit, server):
    page, held = visit(server), []
    page.route(
        "**/v1/explain", lambda route: held.append(route) if "early" in route.request.post_data else route.continue_()
    )
    translate(page, "early")
    expect((view := translate(page, "late")).locator(".translation")).to_have_text("LATE")
    held[0].continue_()
    page.wait_for_timeout(500)
    expect(view.locator(".translation")).to_have_text("LATE")
    translate(page, "alder birch cedar are slow")
    expect(translate(page, "quick").locator(".translation")).to_have_text("QUICK")


def test_errors_say_what_to_do_on_the_page(visit, guarded):
    page = visit(guarded)
    expect((view := translate(page, "tide", "Spanish")).get_by_role("alert")).to_contain_text("Enter it under Key")
    page.get_by_label("Key").fill("sesame")
    page.locator("#translate-from").select_option(label="German")
    expect(translate(page, "tide", "Spanish").get_by_role("alert")).to_contain_text("Choose others under From and Into")
    page.route("**/v1/explain", lambda route: route.abort())
    translate(page, "tide", "Spanish")
    expect(view.get_by_role("alert")).to_contain_text("The server does not answer")


def test_pasted_outputs_stay_whole_text_and_apart_from_translating(visit, server):
    hostile = 'DeepL=<img src=x onerror="document.title=1"> ist hier\nund die zweite Zeile'
    translate(page := visit(server), "tide")
    view = combine(page, {"Google Translate": hostile, "constructor": hostile})
    expect(view.locator(".translation.ok")).to_have_text(hostile)
    expect(view.locator(".engines bdi")).to_have_text(["Google Translate", "constructor"])
    assert page.locator("img").count() == 0 and page.title() == "syscomb"
    page.get_by_role("link", name="Translate").click()
    expect(translate(page, "ebb").locator(".translation")).to_have_text("EBB")


def test_arabic_runs_from_the_right_and_a_long_address_fits_a_phone(visit, server):
    page, text = visit(server), "iPhone هو هاتف ذكي جديد https://example.com/" + "a" * 200
    page.set_viewport_size({"width": 360, "height": 700})
    expect((view := combine(page, {"a": text, "b": text})).locator(".translation")).to_have_attribute("dir", "rtl")
    view.get_by_text("How it was made").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_judges_errors_are_underlined_even_inside_a_mark_on_the_whole(visit, judge, tmp_path, stack):
    def with_a_fault(route):
        reply = route.fetch().json()
        reply["result"]["faults"] = [{"name": "wrong_language", "span": [0, 11], "detail": "it is Dutch"}]
        route.fulfill(json=reply)

    engines = write_engines(tmp_path / "e.toml", {}, judge(marking(flood="major")).settings(repair=False))
    page = visit(stack.enter_context(closing(Server(tmp_path, "--engines", engines))))
    page.route("**/v1/explain", with_a_fault)
    view = combine(page, {"a": "🌊 The flood", "b": "🌊 Yon flood"}, "🌊 Die Ebbe")
    expect(view.locator(".translation mark")).to_have_text(["flood"])
    expect(view.locator(".faults")).to_contain_text("Major error, “flood”: flood is wrong")


def test_a_file_is_translated_and_downloaded(visit, server):
    page = visit(server)
    page.locator("#translate-into").select_option(label="German")
    page.locator("#file").set_input_files({"name": "app.json", "mimeType": "text/plain", "buffer": b'{"a": "tide"}'})
    with page.expect_download() as download:
        page.get_by_role("link", name="Download app.de.json").click()
    assert Path(download.value.path()).read_text() == '{"a": "TIDE"}'


@pytest.fixture
def review(project, tmp_path_factory, stack):
    source = {"pier": "Pier 13 is shut, {name}", "dock": "Dock 13 is open", "fine": "Fine"}
    project.add({"en.json": json.dumps(source)}, "en.json", "{lang}.json", ["de"])
    project.answers = {
        name: lambda text, own=own: shout(text).replace("13", own)
        for name, own in zip("abc", ("31", "31", "32"), strict=True)
    }
    project.sync()
    process = Process(["review", "--no-browser"], plain_environment(), tmp_path_factory.mktemp("review"))
    stack.callback(process.kill)
    url, token = wait_until(lambda: re.search(r"at (\S+)/(#\S+)", process.log), "the address").groups()
    return SimpleNamespace(url=url, token=token, process=process)


def test_a_project_is_reviewed_by_keyboard_with_checks_as_one_types(visit, review):
    page = visit(review, review.token)
    expect(page.locator("#source")).to_have_text("Pier 13 is shut, {name}")
    page.keyboard.press("Alt+1")
    expect(box := page.get_by_label("Translation")).to_have_value("PIER 32 IS SHUT, {name}")
    expect(page.locator("#marked mark")).to_have_text("32")
    box.fill("Pier 13 ist zu, {Name}")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved: markup")
    box.fill("Pier 13 ist zu, {name}")
    page.reload()
    expect(box).to_have_value("Pier 13 ist zu, {name}")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#source")).to_have_text("Dock 13 is open")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#progress")).to_have_text("Nothing is left to review.")
    assert json.loads(Path("de.json").read_text()) == {
        "pier": "Pier 13 ist zu, {name}",
        "dock": "DOCK 31 IS OPEN",
        "fine": "FINE",
    }
    assert Path("syscomb.lock").read_text().count('"by_person":true') == 2 and review.process.stop() == 0


def test_the_review_needs_its_token_and_its_own_origin(visit, review):
    expect(visit(review).get_by_role("alert")).to_contain_text("lacks the review's token")
    right = {"Authorization": f"Bearer {review.token[1:]}"}
    for headers, status in (
        ({}, 401),
        (right | {"Origin": "http://other.test"}, 403),
        (right | {"Host": "other.test"}, 403),
        (right, 200),
    ):
        assert requests.get(f"{review.url}/review/units", headers=headers).status_code == status
    assert (
        "no target"
        in requests.post(f"{review.url}/review/save", json=["en.json", "fine", "x", ""], headers=right).json()[
            "refusal"
        ]
    )
