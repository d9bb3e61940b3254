import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from glyphann.lab.alphabet_file import read_alphabet
from glyphann.lab.scoring import reliability
from glyphann.lab.series import Templates, Trained
from glyphann.network.ann import parse_ann
from serving import PATIENCE, browser_page

expect.set_options(timeout=PATIENCE * 1000 / 2)


@pytest.fixture
def page(browser, lab_server):
    with browser_page(browser, viewport={"width": 390, "height": 1400}) as page:
        page.goto(f"{lab_server.url}/lab")
        yield page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


def load(page, files):
    with page.expect_file_chooser() as chooser:
        press(page, "Load an alphabet")
    chooser.value.set_files(files)


def seen(page):
    """The ink that the methods are given, from 0 to 1."""
    values = page.locator("#seen canvas").evaluate(
        "(canvas) => [...canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data]"
    )
    return np.array(values[3::4], np.float32) / 230


def answers(page):
    rows = [row.split() for row in page.locator("#answers tbody tr").all_inner_texts()]
    return {row[0]: (row[1], float(row[-1])) for row in rows}


def test_a_student_runs_the_letters_and_the_page_answers_as_the_library_does(page, tmp_path):
    press(page, "Run")
    expect(page.locator("#report")).to_contain_text("noisy beats clean at k = 5")
    assert page.locator("#report .chart").first.evaluate("(chart) => chart.decode().then(() => true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert saved(page, "Save the CSV").read_text().startswith("series,noise,error_percent")
    with zipfile.ZipFile(saved(page, "Save all files")) as archive:
        archive.extractall(tmp_path)

    alphabet = read_alphabet(tmp_path / "letters-used.txt")
    series = [Trained(path.stem, parse_ann(path.read_bytes()), "") for path in tmp_path.glob("*.ann")]
    page.get_by_label("Noise", exact=False).first.select_option("flipped")
    for letter, flips in (("B", 0), ("E", 6), ("G", 14)):
        press(page, letter)
        page.locator("#strength").fill(str(flips))
        shown, given = answers(page), seen(page)
        assert np.abs(given - alphabet.inputs[alphabet.names.index(letter)]).sum() == flips
        assert list(shown) == ["clean", "noisy", "hamming", "fresh"]
        for one in [*series, Templates(alphabet.inputs)]:
            ranks, outputs = one.answer(given[None])
            lead = pytest.approx(reliability(outputs)[0], abs=0.006)
            assert shown[one.name] == (alphabet.names[ranks.argmax()], lead)


def test_edits_change_the_answer_at_once_and_outlive_a_reload(page):
    press(page, "F")
    corners = [page.get_by_label(f"Row 7, column {column}").bounding_box() for column in (2, 4)]
    page.mouse.move(corners[0]["x"] + 5, corners[0]["y"] + 5)
    page.mouse.down()
    page.mouse.move(corners[1]["x"] + 5, corners[1]["y"] + 5, steps=6)
    page.mouse.up()
    assert answers(page)["hamming"][0] == "E"
    page.get_by_label("Row 7, column 4").press("ArrowRight")
    page.keyboard.press("Space")
    page.reload()
    alphabet = read_alphabet(saved(page, "Save the alphabet"))
    assert alphabet.distances()[4, 5] == 0
    press(page, "F")
    press(page, "Undo edits")
    assert answers(page)["hamming"][0] == "F"


def test_the_curriculum_runs_on_a_students_own_file(page, own_alphabet):
    press(page, "Curriculum")
    load(page, {"name": "mine.txt", "mimeType": "text/plain", "buffer": b"A\n##\n#\n"})
    expect(page.get_by_role("alert")).to_contain_text("mine.txt, line 3")
    load(page, own_alphabet)
    expect(page.get_by_label("Letters in a row")).to_have_value("3")
    page.get_by_label("Hidden neurons").fill("4")
    press(page, "Run")
    expect(page.locator("#report")).to_contain_text("<b>木 =1+1")
    assert list(answers(page)) == [*(f"net{stage}" for stage in range(6)), "hamming", "fresh"]
    assert page.locator("main b").count() == 0


def test_a_run_shows_progress_can_be_stopped_and_is_refused_past_the_limit(page):
    press(page, "Curriculum")
    page.get_by_label("Letters in a row").fill("36")
    page.get_by_label("Hidden neurons").fill("256")
    press(page, "Run")
    expect(page.get_by_role("alert")).to_contain_text("the limit on the server is 500,000")
    page.get_by_label("Hidden neurons").fill("200")
    press(page, "Run")
    expect(page.locator("#stage")).to_contain_text("Training")
    press(page, "Stop")
    expect(page.locator("#progress")).to_be_hidden()
    expect(page.locator("#results")).to_be_hidden()
