"""From a file, bytes, a Pillow image or an array to upright 8-bit pixels."""

import io
import math
import os
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from glyphann import limits
from glyphann.arrays import Pixels
from glyphann.errors import GlyphannError, NotFound, TooLarge, UnreadablePicture

Source = str | os.PathLike[str] | bytes | Image.Image | NDArray[Any]

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "HEIF")
FORMAT_NAMES = "PNG, JPEG, GIF, BMP, WebP, TIFF, HEIC or AVIF"
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

SIMPLE_PNG = re.compile(rb"\x89PNG\r\n\x1a\n\0\0\0\rIHDR(....)(....)\x08[\0\2\6]\0\0\0", re.DOTALL)
PNG_EXTRAS = re.compile(rb"tRNS|acTL|iCCP|Raw profile|tiff:Orientation")
PNG_END = b"IEND\xaeB`\x82"
GIANT = 16_000_000  # pixels; larger pictures are decoded one at a time, to bound memory
BAND = 4_000_000  # pixels converted at once
_ONE_GIANT = threading.Lock()

pillow_heif.register_heif_opener(thumbnails=False)
# Pillow refuses twice this number. It warns of sizes and of damaged metadata that are handled here.
Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.(Image|TiffImagePlugin|JpegImagePlugin|PngImagePlugin)")


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels  # (rows, columns) grey or (rows, columns, 3) RGB; upright, opaque, perhaps reduced
    width: int  # of the upright picture at full size
    height: int

    @property
    def grey(self) -> Pixels:
        return self.pixels if self.pixels.ndim == 2 else cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)


def read_picture(source: Source, *, side: int | None = None) -> Picture:
    """The picture, reduced by a whole factor so that its longer side stays at least `side`."""
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    if isinstance(source, Image.Image):
        return decode(source, side=side)
    data = source if isinstance(source, bytes) else read_file(Path(source))
    if side and (picture := _small_png(data, 2 * side)):
        return picture
    image = open_image(data)
    if side and max(image.size) >= 2 * side:
        # A JPEG decodes seven times sooner at an eighth of its size.
        size = image.size
        factor = max(size) // side
        image.draft(None, (max(size[0] // factor, 1), max(size[1] // factor, 1)))
        return decode(image, side=side, size=size, close=True)
    return decode(image, close=True)


def _small_png(data: bytes, side: int) -> Picture | None:
    """A whole 8-bit PNG under `side`, with no metadata that matters. OpenCV opens it sooner."""
    head = SIMPLE_PNG.match(data)
    if not head or not data.endswith(PNG_END) or PNG_EXTRAS.search(data, 0, data.find(b"IDAT")):
        return None
    width, height = int.from_bytes(head[1]), int.from_bytes(head[2])
    if max(width, height) >= side or b"eXIf" in data:
        return None
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        return None
    if pixels.ndim == 3:
        pixels = _opaque(
            cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB if pixels.shape[2] == 3 else cv2.COLOR_BGRA2RGBA)
        )
    return Picture(pixels, width, height)


def read_file(path: Path) -> bytes:
    if not path.is_file():
        raise NotFound(f"There is no file {path}.")
    check_bytes(path.stat().st_size)
    return path.read_bytes()


def check_bytes(count: int) -> None:
    if count > limits.PICTURE_BYTES:
        raise TooLarge(f"The file is over {limits.PICTURE_BYTES // limits.MB} MB, the limit for a picture.")


def open_image(data: bytes | BinaryIO) -> Image.Image:
    """The picture with only its header read, known by its content."""
    if data == b"":
        raise UnreadablePicture(f"The file is empty. Send a {FORMAT_NAMES} picture.")
    with _decoding():
        image = Image.open(io.BytesIO(data) if isinstance(data, bytes) else data, formats=FORMATS)
    _check_size(image)
    return image


def decode(
    image: Image.Image, *, side: int | None = None, size: tuple[int, int] | None = None, close: bool = False
) -> Picture:
    """The pixels of an image's current frame. `size` is its size before any draft reduction.

    `close` frees the image before the next giant one is let in.
    """
    _check_size(image)
    in_turn = _ONE_GIANT if math.prod(image.size) > GIANT else nullcontext()
    with in_turn, closing(image) if close else nullcontext(), _decoding():
        stored = image.size
        image.load()
        width, height = size if size and image.size == stored else image.size
        turn = _turn(image)
        image = _reduced(image, max(max(image.size) // side, 1) if side else 1)
        if turn is not None:
            image = image.transpose(turn)
            if turn not in (TURNS[2], TURNS[3], TURNS[4]):
                width, height = height, width
        return Picture(_opaque(np.asarray(image)), width, height)


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except (GlyphannError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except UnidentifiedImageError:
        raise UnreadablePicture(f"The file is not a {FORMAT_NAMES} picture, or it is damaged.") from None
    except Exception as error:  # each decoder has its own exceptions
        raise UnreadablePicture(f"The picture is damaged or cut short ({error}). Save it again.") from None


def _check_size(image: Image.Image) -> None:
    if math.prod(image.size) > limits.PICTURE_PIXELS:
        raise _too_many_pixels()
    if not math.prod(image.size):
        raise UnreadablePicture("The picture has no pixels.")


def _too_many_pixels() -> TooLarge:
    return TooLarge(f"The picture is over {limits.PICTURE_PIXELS // 10**6} megapixels. Scale it down.")


def _turn(image: Image.Image) -> Image.Transpose | None:
    if image.format == "PNG" and not image.info:
        return None
    try:
        return TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged EXIF says nothing against the pixels
        return None


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """In eight bits, smaller by a whole factor. Band by band, since converting makes a copy."""
    if factor == 1:
        return _eight_bit(image)
    if image.mode in ("L", "RGB") and not image.has_transparency_data:
        return image.reduce(factor)
    deep, rows = image.mode.startswith(("I", "F")), factor * max(BAND // image.width // factor, 1)
    bands = (
        image.crop((0, top, image.width, min(top + rows, image.height)))
        for top in range(0, image.height, rows)
    )
    parts = [np.asarray((band.convert("F") if deep else _eight_bit(band)).reduce(factor)) for band in bands]
    return _eight_bit(Image.fromarray(np.concatenate(parts)))


def _eight_bit(image: Image.Image) -> Image.Image:
    """The image as L, LA, RGB or RGBA."""
    if image.mode.startswith(("I", "F")):
        # Ten or twelve bits are often stored in sixteen, so the picture's own range is what counts.
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0, copy=True)
        values -= min(values.min(), 0)
        return Image.fromarray(cv2.convertScaleAbs(values, alpha=255 / (float(values.max()) or 1)))
    grey = image.mode in ("1", "L", "LA", "La")
    mode = ("L" if grey else "RGB") + ("A" if image.has_transparency_data else "")
    return image if image.mode == mode else image.convert(mode)


def _opaque(pixels: Pixels) -> Pixels:
    """Transparent parts become white, or black where what is drawn is light."""
    if pixels.ndim == 2 or pixels.shape[2] == 3:
        return pixels
    *planes, alpha = cv2.split(pixels)
    if cv2.minMaxLoc(alpha)[0] < 255:
        *means, _ = cv2.mean(pixels, cv2.compare(alpha, np.full_like(alpha, alpha.max() // 2), cv2.CMP_GT))
        # A light drawing needs a dark ground. A light sheet with dark ink on it does not.
        grey = planes[len(planes) // 2]
        darkest = cv2.minMaxLoc(grey, (alpha > alpha.max() // 2).view(np.uint8))[0]
        if min(means[: len(planes)]) > 160 and darkest > 100:
            planes = [cv2.multiply(plane, alpha, scale=1 / 255) for plane in planes]
        else:
            planes = [255 - cv2.multiply(255 - plane, alpha, scale=1 / 255) for plane in planes]
    return cv2.merge(planes)


def _from_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[:, :, 0]
    shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)
    if not shaped or not array.size or array.dtype.kind not in "buif" or not np.isfinite(array).all():
        raise UnreadablePicture(
            f"An array of {array.dtype} with the shape {array.shape} is not a picture. "
            "Give finite numbers as (rows, columns), or with 3 or 4 channels last."
        )
    if array.dtype != np.uint8:
        values = array.astype(np.float32) - min(float(array.min()), 0)
        largest = float(values.max())
        array = np.rint(values * (255 if largest <= 1 else min(255 / largest, 1))).astype(np.uint8)
    elif array.max() == 1:
        array = array * np.uint8(255)
    return Image.fromarray(array)
