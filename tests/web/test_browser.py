import base64

import pytest
from playwright.sync_api import expect

import sketches
from serving import PATIENCE, Server, browser_page, chromium

expect.set_options(timeout=PATIENCE * 1000 / 2)


@pytest.fixture(scope="module")
def browser():
    with chromium("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream") as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser_page(browser) as page:
        yield page


def upload(data, name="image.png"):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def press(page, name):
    button = page.get_by_role("button", name=name, exact=True).last
    button.wait_for()
    page.wait_for_load_state()  # a new page shows its buttons before its script has run
    button.click()


def follow(page, name):
    page.get_by_role("link", name=name).last.click()


def choose(page, button, files):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(files)


def answer_dialog(page, field, text):
    page.get_by_role("dialog").get_by_label(field, exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)


def draw(page, shape, seed=0, *, lift=True):
    box = page.locator(".pad").bounding_box()
    for line in sketches.strokes(shape, seed):
        points = line * box["height"] + (box["x"], box["y"])
        page.mouse.move(*points[0])
        page.mouse.down()
        for point in points[1:]:
            page.mouse.move(*point)
        if lift:
            page.mouse.up()


def hand_over(page, how, selector, data):
    """Drop or paste a file."""
    page.locator(selector).evaluate(
        """(target, [how, text]) => {
            const held = new DataTransfer();
            held.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], "image.png"));
            const options = { bubbles: true, cancelable: true, dataTransfer: held, clipboardData: held };
            target.dispatchEvent(new (how === "drop" ? DragEvent : ClipboardEvent)(how, options));
        }""",
        [how, base64.b64encode(data).decode()],
    )


def new_class(page, label):
    press(page, "New class")
    answer_dialog(page, "Label", label)
    expect(page.get_by_role("heading", name=label, exact=True)).to_be_visible()


def train(page, effort="0.2"):
    follow(page, "Train")
    page.get_by_text("Advanced").click()
    page.get_by_label("Effort").fill(effort)
    press(page, "Train")
    expect(page.get_by_text("Done", exact=True)).to_be_visible()


def test_the_pad_answers_before_the_pen_is_lifted(server, page):
    page.goto(server.url)
    draw(page, "triangle", lift=False)
    expect(page.locator("#label")).to_have_text("triangle")
    expect(page.locator(".ranking li")).to_have_count(3)
    expect(page.locator("#box")).to_be_visible()
    expect(page.locator("#seen")).to_have_js_property("naturalWidth", 16)
    page.mouse.up()
    press(page, "Clear")
    expect(page.get_by_text("Nothing yet")).to_be_visible()


def test_a_picture_can_be_chosen_dropped_pasted_or_taken(server, page):
    page.goto(server.url)
    choose(page, "Choose a picture", upload(sketches.png("circle")))
    expect(page.locator("#label")).to_have_text("circle")
    hand_over(page, "drop", "#pad", sketches.png("square"))
    expect(page.locator("#label")).to_have_text("square")
    hand_over(page, "paste", "body", b"not a picture")
    expect(page.get_by_role("alert")).to_contain_text("not a PNG")
    press(page, "Camera")
    press(page, "Take photo")
    expect(page.locator("#answer svg")).to_be_visible()


def test_the_options_and_the_explanation_are_on_the_page(server, page):
    page.goto(server.link(""))
    choose(page, "Choose a picture", upload(sketches.png("circle")))
    page.get_by_text("Why this answer").click()
    expect(page.locator("[data-prototype] img")).to_have_count(5)
    page.get_by_text("Options").click()
    page.get_by_label("Method").select_option("hamming")
    page.get_by_label("Only these").fill("square, triangle")
    page.keyboard.press("Enter")
    expect(page.locator(".ranking li")).to_have_count(2)
    expect(page.locator(".ranking")).not_to_contain_text("circle")


def test_the_picker_asks_another_model_about_the_same_drawing(server, page):
    page.goto(server.url)
    draw(page, "circle")
    expect(page.locator("#label")).to_have_text("circle")
    for model, label in (("digits", "0"), ("letters", "O")):
        page.get_by_label("Model").select_option(model)
        expect(page.locator("#label")).to_have_text(label)
    page.reload()
    expect(page.get_by_label("Model")).to_have_value("letters")


def test_the_form_works_without_javascript(server, browser):
    with browser_page(browser, java_script_enabled=False) as page:
        page.goto(server.url)
        page.get_by_label("Picture", exact=True).set_input_files(upload(sketches.png("square")))
        press(page, "Recognise")
        expect(page.locator("#label")).to_have_text("square")
        expect(page.locator("#seen")).to_be_visible()


def test_the_api_page_sends_requests_and_needs_no_other_host(server, page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto(f"{server.url}/docs")
    route = page.locator("[data-path='/recognize']")
    expect(route.locator(".command")).to_contain_text("curl -F file=@drawing.png")
    route.locator("[type=file]").set_input_files(upload(sketches.png("triangle")))
    route.get_by_role("button", name="Send it").click()
    expect(route.locator(".reply")).to_contain_text('"label": "triangle"')
    expect(route.locator("p code").first).to_have_text("label")
    assert all(url.startswith(server.url) for url in urls)


def test_teaching_asks_for_the_token_and_sets_no_cookie(server, page):
    page.goto(f"{server.url}/teach")
    page.get_by_label("Admin token").fill("wrong")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("not this server's token")
    answer_dialog(page, "Admin token", server.token)
    expect(page.locator(".tile img[src]").first).to_be_visible()
    assert page.context.cookies() == []


def test_samples_are_flagged_moved_cropped_deleted_and_restored(server, page, tmp_path):
    label = "<img src=x onerror=alert(1)>"
    files = sketches.class_files(count=3) | {"cross/blank.png": sketches.blank(), "cross/Thumbs.db": b"x"}
    server.admin.post("/admin/models/tidy")
    page.goto(server.link())
    page.get_by_label("Model").select_option("tidy")
    expect(page.get_by_text("No classes yet")).to_be_visible()
    choose(page, "Folder", sketches.write(tmp_path / "photos", files))
    expect(page.locator(".tile")).to_have_count(10)
    expect(page.get_by_text("only 3")).to_have_count(2)

    follow(page, "Needs a look")
    expect(page.locator(".tile")).to_have_text(["crossCropBlank"])
    page.get_by_label("Select all").check()
    press(page, "Delete selected")
    expect(page.get_by_text("Nothing is flagged")).to_be_visible()
    follow(page, "Trash")
    page.get_by_role("button", name="Restore").first.click()
    expect(page.get_by_text("Restored 1 sample of cross.")).to_be_visible()

    follow(page, "Samples")
    follow(page, "circle")
    expect(page.locator(".tile")).to_have_count(3)
    page.locator(".tile input").first.click()
    page.locator(".tile input").nth(1).click(modifiers=["Shift"])
    press(page, "Move to…")
    answer_dialog(page, "Class", label)
    follow(page, label)
    expect(page.get_by_role("heading", name=label)).to_be_visible()
    expect(page.locator(".tile")).to_have_count(2)

    press(page, "Crop")
    box = page.locator(".boxes").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.4, box["y"] + box["height"] * 0.1)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.6, box["y"] + box["height"] * 0.6)
    page.mouse.up()
    press(page, "Keep this part")
    expect(page.get_by_role("dialog")).to_have_count(0)
    listed = server.admin.get("/admin/samples", params={"model": "tidy", "label": label}).json()["samples"]
    shown = [server.admin.get("/admin/samples/picture", params={"model": "tidy"} | s).json() for s in listed]
    assert sorted(picture["height"] for picture in shown) == [pytest.approx(48, abs=2), 96]


def test_a_training_is_found_again_after_a_reload_and_can_be_cancelled(server, page):
    server.add("slow", sketches.class_files(count=2))
    job = server.admin.post("/admin/retrain?model=slow&effort=100").json()
    page.goto(server.link(""))
    page.goto(f"{server.url}/teach#model=slow&tab=train")
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled", exact=True)).to_be_visible()
    with page.expect_download() as download:
        press(page, "Save log")
    assert download.value.suggested_filename == f"retrain-{job['id']}.log"


def test_a_class_takes_photos_and_pastes_and_is_renamed_and_deleted(server, page):
    server.admin.post("/admin/classes?model=taken&label=a")
    page.goto(server.link(""))
    page.goto(f"{server.url}/teach#model=taken&label=a")
    press(page, "Camera")
    press(page, "Take photo")
    expect(page.get_by_text("1 taken.")).to_be_visible()
    press(page, "Close")
    expect(page.locator(".tile")).to_have_count(1)
    hand_over(page, "paste", "body", sketches.png("star"))
    expect(page.locator(".tile")).to_have_count(2)
    press(page, "Rename class")
    answer_dialog(page, "Label", "b")
    expect(page.get_by_role("heading", name="b", exact=True)).to_be_visible()
    press(page, "Rename")
    answer_dialog(page, "Name", "given")
    expect(page.get_by_label("Model")).to_have_value("given")
    press(page, "Delete")
    expect(page.get_by_label("Model")).to_have_value("base")
    press(page, "Undo")
    expect(page.get_by_label("Model")).to_have_value("given")
    assert server.admin.get("/admin/models/given").json()["classes"][0] == {
        "label": "b",
        "samples": 2,
        "inherited": False,
    }


def test_no_page_is_wider_than_a_phone(server, browser):
    with browser_page(browser, viewport={"width": 360, "height": 700}) as page:
        page.goto(server.link(""))
        for path in ("", "docs", "teach#tab=samples", "teach#tab=train", "teach#tab=versions"):
            page.goto(f"{server.url}/{path}")
            expect(page.locator(".card").first).to_be_visible()
            expect(page.locator("#view[aria-busy=true]")).to_have_count(0)
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_the_whole_story(server, browser, page, tmp_path):
    page.goto(server.link())
    press(page, "New model")
    answer_dialog(page, "Name", "signs")
    expect(page.get_by_text("No classes yet")).to_be_visible()

    new_class(page, "circle")
    choose(page, "Pictures", [upload(sketches.png("circle", seed)) for seed in range(8)])
    expect(page.locator(".tile")).to_have_count(8)
    hand_over(page, "drop", ".adding", sketches.png("cross", 99))  # a planted wrong label
    expect(page.locator(".tile")).to_have_count(9)

    new_class(page, "cross")
    choose(page, "Cut a sheet", upload(sketches.sheet("cross")))
    expect(page.locator(".boxes rect")).to_have_count(20)
    page.locator(".boxes rect").first.click()
    press(page, "Add these")
    expect(page.locator(".tile")).to_have_count(19)

    new_class(page, "triangle")
    press(page, "Draw")
    for seed in range(5):
        draw(page, "triangle", seed)
        press(page, "Add")
        expect(page.get_by_text(f"{seed + 1} added.")).to_be_visible()
    press(page, "Close")
    expect(page.locator(".tile")).to_have_count(5)

    train(page)
    expect(page.locator(".curve")).to_be_visible()
    expect(page.locator(".suspects .tile").first).to_contain_text("In circle, looks like cross")
    press(page, "circle answered cross: 1")
    expect(page.locator("dialog .tile img[src]")).to_have_count(2)
    press(page, "Close")
    choose(page, "Test a zip", upload(sketches.zipped(sketches.class_files(count=2, start=50)), "test.zip"))
    expect(page.get_by_text("0 of 6 test pictures")).to_be_visible()

    follow(page, "Try it")
    choose(page, "Choose a picture", upload(sketches.png("star")))
    wrong = page.locator("#label").inner_text()
    assert wrong in sketches.SHAPES
    page.get_by_label("This was").fill("star")
    press(page, "Teach it")
    expect(page.locator("#label")).to_have_text("star")

    page.goto(f"{server.url}/teach#model=signs&tab=versions")
    press(page, "Compare")
    expect(page.locator("dialog .tiles")).to_contain_text(f"{wrong} → star")
    press(page, "Close")
    press(page, "Roll back")
    expect(page.locator(".records li").last).to_contain_text("In service")
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(tmp_path / download.value.suggested_filename)

    with Server(tmp_path / "empty") as other, browser_page(browser) as there:
        there.goto(other.link())
        choose(there, "Import", tmp_path / "signs.zip")
        there.get_by_role("dialog").get_by_role("button", name="Import").click()
        expect(there.get_by_text("Imported signs with 34 samples.")).to_be_visible()
        follow(there, "Try it")
        choose(there, "Choose a picture", upload(sketches.png("star")))
        expect(there.locator("#label")).to_have_text(wrong)
        batch = {"url": "/recognize/batch?model=signs", "content": sketches.zipped(sketches.class_files())}
        assert other.client.post(**batch).json() == server.client.post(**batch).json()
