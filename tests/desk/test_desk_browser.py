import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from desk_pages import BOOK, Client, book_pages, saved
from serving import PATIENCE, Server, browser_page, eventually

expect.set_options(timeout=PATIENCE * 1000 / 2)


@pytest.fixture
def page(browser):
    with browser_page(browser) as page:
        yield page


def choose_book(page, button):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    files = [
        {"name": f"page-{at}.png", "mimeType": "image/png", "buffer": saved(image)}
        for at, (image, _) in enumerate(book_pages(), 1)
    ]
    chooser.value.set_files(files[::-1])


def step(page, name):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=name).click()


def open_step(page, desk, name):
    page.goto(desk.server.link("desk"))
    page.get_by_role("link", name=re.compile(rf"^{desk.name}\b")).click()
    step(page, name)


def shown_cluster(page):
    expect(page.get_by_label("Label", exact=True)).to_be_focused()
    return int(page.locator("[data-cluster]").get_attribute("data-cluster"))


def answer(page, text, key="Enter"):
    """Types, and waits for another cluster or for the end."""
    cluster = shown_cluster(page)
    page.keyboard.insert_text(text)
    page.keyboard.press(key)
    expect(page.locator(f'[data-cluster="{cluster}"]')).to_be_hidden()


def test_seven_steps_from_scans_to_text_with_a_restart(page, tmp_path):
    with Server(tmp_path) as server:
        desk, keys = Client(server, "Rare book"), page.keyboard
        page.goto(server.link("desk"))
        page.get_by_label("New project").fill(desk.name)
        keys.press("Enter")

        choose_book(page, "Choose files")
        expect(page.get_by_role("heading", name="2 pages")).to_be_visible()

        step(page, "Clean")
        slider, ink = page.get_by_label("Threshold"), page.locator("canvas")
        expect(slider).to_be_focused()
        automatic = ink.evaluate("canvas => canvas.toDataURL()")
        slider.fill("140")
        eventually(lambda: ink.evaluate("canvas => canvas.toDataURL()") != automatic)
        page.get_by_role("button", name="Use on all pages").click()
        expect(page.get_by_text("The threshold is 140 on 2 pages")).to_be_visible()

        step(page, "Segment")
        letters = len("".join(BOOK[0]).replace(" ", ""))
        expect(page.get_by_text(f"{letters} boxes")).to_be_visible()
        for key in ("ArrowRight", "ArrowRight", "Shift+ArrowRight", "m"):
            keys.press(key)
        expect(page.get_by_text(f"{letters - 1} boxes")).to_be_visible()
        expect(page.get_by_role("button", name="Split")).to_be_enabled()
        keys.press("s")
        expect(page.get_by_text(f"{letters} boxes")).to_be_visible()

        step(page, "Label")
        truths = desk.truths()
        labels = {cluster: truth.replace("s", "ſ") for cluster, truth in truths.items()}
        for _ in range(3):
            answer(page, labels[shown_cluster(page)])
        waiting, covered = shown_cluster(page), page.locator(".coverage").inner_text()
        server.kill()
        server.start()
        page.goto(f"{server.url}/desk")
        page.get_by_role("link", name=desk.name).click()
        assert (shown_cluster(page), page.locator(".coverage").inner_text()) == (waiting, covered)
        answer(page, "?")
        keys.press("Control+z")
        expect(page.locator(f'[data-cluster="{waiting}"]')).to_be_visible()
        for _ in range(len(labels) - 3):
            if (label := labels[shown_cluster(page)]) == "ſ":
                keys.press("F2")
                keys.press("Enter")
                expect(page.get_by_label("Label", exact=True)).to_have_value(label)
            answer(page, label.replace("ſ", ""))
        expect(page.get_by_text("100.0%")).to_be_visible()

        step(page, "Train")
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.get_by_text("held-out glyphs read rightly")).to_be_visible()
        with page.expect_download() as log:
            page.locator("#view").get_by_role("button", name="Save log").click()
        assert "held-out glyphs" in Path(log.value.path()).read_text()

        step(page, "Proofread")
        expect(page.get_by_label("Line")).to_be_focused()
        page.locator(".line p :text-is('g'):visible").first.click()
        eventually(
            lambda: page.get_by_label("Line").evaluate("input => input.value[input.selectionStart]") == "g"
        )
        keys.insert_text("ȝ")
        keys.press("Enter")
        expect(page.get_by_text("look-alikes read as")).to_be_visible()
        keys.press("Control+Enter")
        keys.press("Enter")
        expect(page.get_by_text(re.compile(r"Fixed \d+ look-alikes"))).to_be_visible()

        step(page, "Export")
        with page.expect_download() as text:
            page.get_by_role("button", name="Save text").click()
        assert text.value.suggested_filename == "Rare book.txt"
        expected = " ".join(BOOK[0] + BOOK[1]).replace("s", "ſ").replace("g", "ȝ")
        assert Path(text.value.path()).read_text(encoding="utf-8").split() == expected.split()


def test_two_tabs_keep_each_others_labels(page, desk):
    open_step(page, desk, "Label")
    cluster, other = shown_cluster(page), page.context.new_page()
    other.goto(page.url)
    assert shown_cluster(other) == cluster
    answer(other, "e")
    page.keyboard.insert_text("c")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("labelled “e” meanwhile")
    assert desk("GET", f"/clusters/{cluster}")["label"] == "e"


def test_a_stray_is_removed_and_a_cluster_relabelled_by_keyboard(page, desk):
    open_step(page, desk, "Label")
    cluster = shown_cluster(page)
    size = desk("GET", f"/clusters/{cluster}")["size"]
    for key in ("ArrowDown", "ArrowRight", "Delete"):
        page.keyboard.press(key)
    expect(page.get_by_text(f"{size - 1} glyphs ·")).to_be_visible()
    answer(page, "", "Control+Enter")
    expect(page.get_by_role("button", name=f"Not a glyph, {size - 1} glyphs")).to_be_visible()
    for key in ("ArrowUp", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(f'[data-cluster="{cluster}"]')).to_be_visible()
    answer(page, "ct")
    assert desk("GET", f"/clusters/{cluster}")["label"] == "ct"


def test_a_dragged_area_is_skipped_until_it_is_removed(page, desk):
    open_step(page, desk, "Segment")
    page.get_by_role("button", name="Skip area").click()
    sheet = page.locator(".sheet").bounding_box()
    scale = sheet["width"] / book_pages()[0][0].width
    page.mouse.move(sheet["x"] + 9, sheet["y"] + 9)
    page.mouse.down()
    page.mouse.move(sheet["x"] + sheet["width"] - 20, sheet["y"] + 118 * scale)
    page.mouse.up()
    expect(page.get_by_text(f"{len(''.join(BOOK[0][1:]).replace(' ', ''))} boxes")).to_be_visible()
    expect(page.get_by_text("Drag around a picture")).to_be_visible()
    page.get_by_role("button", name="Remove area 1").click()
    expect(page.get_by_text(f"{len(''.join(BOOK[0]).replace(' ', ''))} boxes")).to_be_visible()


def test_a_model_that_fits_goes_straight_to_proofreading_and_typing_is_kept(page, desk):
    desk.read_with("print")
    open_step(page, desk, "Load")
    page.get_by_role("button", name="Read with it").click()
    line = page.get_by_label("Line")
    expect(line).to_be_focused()
    word = desk("GET", "/pages/1/text")["page"]["lines"][2]["words"][2]
    scale = page.locator(".sheet").bounding_box()["width"] / book_pages()[0][0].width
    page.locator(".sheet svg").click(
        position={"x": (word["box"][0] + 5) * scale, "y": (word["box"][1] + 20) * scale}
    )
    read = desk.lines()[2]
    expect(line).to_have_value(read)
    page.keyboard.insert_text("B")
    step(page, "Export")
    expect(page.get_by_text("with 1 fix")).to_be_visible()
    assert desk.lines()[2] == read.replace("bridge", "Bridge")


def test_the_reading_page_shows_text_beside_the_scan(page, server):
    page.goto(f"{server.url}/read")
    expect(page.get_by_label("Model")).to_have_value("print")
    choose_book(page, "Choose pages")
    expect(page.locator(".line").first).to_have_text(BOOK[0][0])
    page.locator(".line p :text-is('q')").first.click()
    assert 130 < float(page.locator(".sheet .chosen").get_attribute("x")) < 150
    page.keyboard.press("PageDown")
    expect(page.locator(".line").first).to_have_text(BOOK[1][0])
    expect(page.get_by_alt_text("The scan of page-2.png")).to_have_js_property(
        "naturalWidth", book_pages()[1][0].width
    )
