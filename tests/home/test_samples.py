import io

import numpy as np
import pytest
from PIL import ExifTags, Image, PngImagePlugin

import sketches
from chores import add
from glyphann.errors import BadInput, Conflict, NotFound
from glyphann.home import classes, inspection, trash, uploads
from glyphann.home.pictures import storable
from glyphann.home.samples import is_correction, list_samples

CIRCLE = sketches.png("circle")


def labels(home, name="m"):
    return [sample.label for sample in list_samples(home, name)]


def contents(home, name="m"):
    root = home.samples_folder(name)
    return {path.relative_to(root): path.is_file() and path.read_bytes() for path in root.rglob("*")}


def test_uploads_are_named_by_their_content(home):
    for seed in (0, 1, 0):
        add(home, "m", {"image.jpg": sketches.png("circle", seed)}, label="ring")
    assert labels(home) == ["ring", "ring"]


def test_a_zip_is_taken_as_people_make_it(home, tmp_path):
    files = {"Photos/Коло/sub/A.PNG": CIRCLE, "Photos/x/b.png": sketches.png("cross"), "Photos/x/c.txt": b"?"}
    litter = {"__MACOSX/Photos/._a.png": b"?", "Photos/.DS_Store": b"?", "Photos/x/Thumbs.db": b"?"}
    sketches.write(tmp_path, {"upload": sketches.zipped(files | litter)})
    added = uploads.add_samples(home, "m", uploads.unpack([("a.zip", tmp_path / "upload")]), label=None)
    assert labels(home) == ["x", "Коло"]
    assert [skipped.file for skipped in added.skipped] == ["Photos/x/c.txt"]


def test_an_upload_with_no_picture_makes_no_model(home):
    with pytest.raises(BadInput, match="Nothing was added"):
        add(home, "m", {"a/1.txt": b"?", "a/2.txt": b"?"})
    assert not home.samples_folder("m").exists()


@pytest.mark.parametrize(
    ("kind", "side"), [("JPEG", 90), ("JPEG", 1300), ("PNG", 90), ("WEBP", 90), ("HEIF", 90), ("TIFF", 90)]
)
def test_a_stored_upload_is_upright_and_has_no_location(kind, side):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "SECRET-PLACE"}
    text.add_text("Location", "SECRET-PLACE")
    picture = sketches.image("triangle", side=side).crop((0, 0, side, side - 10)).convert("RGB")
    data = sketches.saved(picture, kind, exif=exif.tobytes(), pnginfo=text, xmp=b"<x>SECRET-PLACE</x>")
    assert b"SECRET-PLACE" in data
    [stored] = storable(data)
    assert b"SECRET-PLACE" not in stored
    assert Image.open(io.BytesIO(stored)).size == (side - 10, side)
    assert storable(stored) == [stored]


def test_a_comment_or_a_tail_is_dropped_from_a_jpeg():
    picture = sketches.image("circle")
    for data in (
        sketches.saved(picture, "JPEG", comment="SECRET"),
        sketches.saved(picture, "JPEG") + b"SECRET\xff\xd9",
    ):
        assert b"SECRET" not in storable(data)[0]


def test_flags_find_blanks_duplicates_conflicts_and_tiny_classes(home):
    twin = sketches.saved(sketches.image("circle", 1), "BMP")
    odd = {"circle/blank.png": sketches.blank(), "circle/torn.png": CIRCLE[:80], "circle/twin.bmp": twin}
    root = sketches.write(
        home.samples_folder("m"), sketches.class_files(("circle",)) | odd | {"few/a.png": CIRCLE}
    )

    def flags():
        while (found := inspection.inspect(home, "m", "upright")).pending:
            pass
        return {sample.file: sample.flag for sample in found.flagged}, found.tiny_classes

    own = {"circle/blank.png": "blank", "circle/torn.png": "unreadable", "circle/twin.bmp": "duplicate"}
    assert flags() == (own | {"circle/0.png": "conflict", "few/a.png": "conflict"}, ["few"])
    (root / "few" / "a.png").write_bytes(sketches.png("star"))
    assert flags() == (own, ["few"])


def test_moving_overwrites_nothing(home):
    sketches.write(home.samples_folder("m"), {"a/1.png": CIRCLE, "b/1.png": sketches.png("cross")})
    classes.move_samples(home, "m", ["a/1.png"], "b")
    assert labels(home) == ["b", "b"]
    assert set(contents(home).values()) == {False, CIRCLE, sketches.png("cross")}


def test_one_missing_file_stops_a_whole_deletion(home):
    sketches.write(home.samples_folder("m"), {"a/1.png": CIRCLE})
    with pytest.raises(NotFound, match=r"a/2\.png"):
        classes.delete_samples(home, "m", ["a/1.png", "a/2.png"])
    assert labels(home) == ["a"]


def test_deleted_samples_and_classes_come_back_as_they_were(home):
    sketches.write(home.samples_folder("m"), sketches.class_files(count=2) | {"cross/sub/9.png": CIRCLE})
    before = contents(home)
    some = classes.delete_samples(home, "m", ["circle/0.png", "cross/1.png"])
    whole = classes.delete_class(home, "m", "cross")
    assert labels(home) == ["circle", "triangle", "triangle"]
    assert [deletion.samples for deletion in trash.deletions(home)] == [2, 2]
    for deletion in (some, whole):
        trash.restore(home, deletion.id)
    assert (contents(home), trash.deletions(home)) == (before, [])


def test_what_is_erased_is_gone(home):
    add(home, "m", {"a/1.png": CIRCLE})
    deletion = classes.delete_class(home, "m", "a")
    trash.erase(home, deletion.id)
    assert not list(home.root.rglob("*.png"))
    with pytest.raises(NotFound):
        trash.restore(home, deletion.id)


def test_a_class_is_renamed_but_not_onto_another(home):
    add(home, "m", {"a/1.png": CIRCLE, "b/1.png": CIRCLE})
    classes.rename_class(home, "m", "a", "A")
    assert labels(home) == ["A", "b"]
    with pytest.raises(Conflict, match="already"):
        classes.rename_class(home, "m", "A", "b")


def test_a_crop_replaces_its_sample_which_goes_to_the_trash(home):
    [whole] = add(home, "m", {"a/1.png": CIRCLE}).samples
    [part] = uploads.crop_sample(home, "m", whole.file, [(10, 20, 30, 40)]).samples
    assert list_samples(home, "m") == [part]
    with Image.open(home.samples_folder("m") / part.file) as stored:
        assert np.array_equal(stored, sketches.image("circle").crop((10, 20, 40, 60)))
    trash.restore(home, trash.deletions(home)[0].id)
    assert whole in list_samples(home, "m")


def test_a_correction_replaces_what_was_said_of_its_picture(home):
    add(home, "m", {"a/1.png": CIRCLE})
    for label in ("b", "c"):
        uploads.add_correction(home, "m", label, CIRCLE)
    [sample] = list_samples(home, "m")
    assert (sample.label, is_correction(sample.file)) == ("c", True)
