import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

import sketches
from glyphann import Recognizer, limits
from glyphann.errors import NotFound, TooLarge, UnreadablePicture
from glyphann.imaging import decode
from glyphann.imaging.decode import FORMATS, read_picture
from glyphann.imaging.sight import look

DRAWING = sketches.image("zigzag").crop((0, 10, 96, 80))


def same_mark(data):
    return np.abs(look(data).master.astype(int) - look(DRAWING).master).mean() < 6


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_is_known_by_its_content(kind, tmp_path):
    (tmp_path / "wrong-name.txt").write_bytes(sketches.saved(DRAWING.convert("RGB"), kind))
    assert same_mark(tmp_path / "wrong-name.txt")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(kind, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    data = sketches.saved(DRAWING.resize((1920, 1400)), kind, exif=exif)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("L")
    picture = read_picture(data, side=400)
    assert (picture.width, picture.height) == upright.size
    assert np.abs(np.asarray(upright.resize(picture.grey.shape[::-1]), int) - picture.grey).mean() < 3


def test_damaged_exif_is_ignored():
    assert same_mark(
        sketches.saved(DRAWING, "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\x7fnonsense", quality=95)
    )


def on_nothing(colour):
    picture = Image.new("RGBA", DRAWING.size, colour)
    picture.putalpha(ImageOps.invert(DRAWING))
    return picture


MODES = {
    "palette": (DRAWING.convert("P"), "PNG"),
    "cmyk": (DRAWING.convert("CMYK"), "TIFF"),
    "one bit": (DRAWING.convert("1"), "PNG"),
    "sixteen bits": (Image.fromarray(np.asarray(DRAWING, np.uint16) * 257), "PNG"),
    "twelve bits in sixteen": (Image.fromarray(np.asarray(DRAWING, np.uint16) * 16), "TIFF"),
    "black on transparent": (on_nothing("black"), "PNG"),
    "white on transparent": (on_nothing("white"), "PNG"),
    "grey with alpha": (on_nothing("white").convert("LA"), "PNG"),
}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("scale", [1, 10])
def test_every_mode_shows_the_same_mark(mode, scale, monkeypatch):
    monkeypatch.setattr(decode, "BAND", 50_000)
    picture, kind = MODES[mode]
    assert same_mark(sketches.saved(picture.resize((96 * scale, 70 * scale), Image.NEAREST), kind))


def test_paths_bytes_images_and_arrays_get_one_answer(tmp_path):
    data, recognizer = sketches.png("triangle"), Recognizer("base", home=tmp_path)
    (path := tmp_path / "a.png").write_bytes(data)
    grey = np.asarray(sketches.image("triangle"))
    sources = [path, str(path), Image.open(io.BytesIO(data)), grey, grey / 255, np.dstack([grey] * 3)]
    assert [recognizer.recognize(source) for source in sources] == [recognizer.recognize(data)] * 6


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.4 and so on", "not a PNG"),
        (sketches.png("circle")[:200], "cut short"),
        (np.full((8, 8), np.nan), "finite"),
        (np.zeros((2, 8, 8, 3)), "shape"),
    ],
)
def test_what_is_no_picture_is_refused_with_its_cause(source, cause):
    with pytest.raises(UnreadablePicture, match=cause):
        look(source)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(NotFound, match="gone"):
        look(tmp_path / "gone.png")


def test_too_many_pixels_are_refused_from_the_header():
    header = b"IHDR" + struct.pack(">II5B", 15_000, 15_000, 8, 0, 0, 0, 0)
    data = sketches.blank()
    with pytest.raises(TooLarge, match=f"{limits.PICTURE_PIXELS // 10**6} megapixels"):
        look(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_every_public_sample_file_that_pillow_decodes_is_read(data):
    read = 0
    with zipfile.ZipFile(data / "image-formats.zip") as archive:
        for file in map(archive.read, archive.namelist()):
            try:
                Image.open(io.BytesIO(file), formats=FORMATS).load()
            except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
                continue
            read += read_picture(file, side=400).width > 0
    assert read > 200
