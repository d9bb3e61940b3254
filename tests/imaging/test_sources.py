import zipfile

import pytest

import sketches
from glyphann import limits
from glyphann.errors import BadInput, TooLarge
from glyphann.imaging.sources import by_class, entries, zip_entries

AS_PEOPLE_MAKE_THEM = [
    "Мої фото/коло/IMG_1.JPG",
    "Мої фото/коло/monday/IMG_1.JPG",
    "Мої фото/коло/Thumbs.db",
    "Мої фото/и\u0306/a.png",
    "Мої фото/.DS_Store",
    "Мої фото/readme.txt",
    "__MACOSX/Мої фото/коло/._IMG_1.JPG",
]


@pytest.mark.parametrize("zipped", [False, True])
def test_wrappers_litter_and_subfolders_are_seen_through(tmp_path, zipped):
    files = dict.fromkeys(AS_PEOPLE_MAKE_THEM, b"x")
    found = zip_entries(sketches.zipped(files)) if zipped else entries(sketches.write(tmp_path, files))
    inside, outside = by_class(found)
    assert sorted(label for label, _ in inside) == ["й", "коло", "коло"]
    assert [entry.name for entry in outside] == ["Мої фото/readme.txt"]


def test_utf8_names_that_the_zip_does_not_flag_are_read():
    data = sketches.zipped({"abcd/1.png": b"x"}).replace(b"abcd", "їж".encode())
    assert [entry.name for entry in zip_entries(data)] == ["їж/1.png"]


def test_names_in_an_unnamed_code_page_are_refused_and_not_guessed():
    with pytest.raises(BadInput, match="UTF-8"):
        zip_entries(sketches.zipped({"abcd/1.png": b"x"}).replace(b"abcd", "коло".encode("cp866")))


def test_a_link_back_to_a_parent_folder_is_not_followed(tmp_path):
    sketches.write(tmp_path, {"a/1.png": b"x"})
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    assert [entry.name for entry in entries(tmp_path)] == ["a/1.png"]


def test_an_entry_that_points_outside_is_refused():
    with pytest.raises(BadInput, match="outside"):
        zip_entries(sketches.zipped({"../a.png": b"x"}))


def test_a_cut_zip_is_refused():
    with pytest.raises(BadInput, match="cut short"):
        zip_entries(sketches.zipped({"a/1.png": b"x"})[:-10])


def test_too_many_entries_are_refused_before_they_are_listed(monkeypatch):
    data = sketches.zipped({f"{number}.png": b"" for number in range(4)})
    monkeypatch.setattr(limits, "ZIP_ENTRIES", 3)
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(TooLarge, match="over 3 entries"):
        zip_entries(data)


def test_a_zip_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ZIP_UNPACKED_BYTES", limits.MB)
    with pytest.raises(TooLarge, match="over 1 MB"):
        zip_entries(sketches.zipped({"a.png": bytes(limits.MB + 1)}))
