"""Pictures as the home stores and shows them: upright pixels, with no metadata."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from glyphann.arrays import Pixels
from glyphann.errors import BadInput
from glyphann.imaging.decode import Picture, open_image, read_picture
from glyphann.imaging.mark import Box
from glyphann.imaging.sight import scaled_box

STORED_SIDE = 1500  # a larger picture is stored at one to two times this, far more than recognition uses
CROPPED_SIDE = 2500  # a 12-megapixel sheet is cut at its full size
LOSSLESS_PIXELS = 1_000_000  # a photo up to this size is stored exactly, as PNG
LOSSLESS_FORMATS = ("PNG", "GIF", "BMP", "TIFF")
QUALITY = 95
JPEG_END = b"\xff\xd9"
THUMBNAIL_SIDE = 128


def storable(data: bytes, crops: Sequence[Box] = ()) -> list[bytes]:
    """The file to store for an upload, or one file for each crop of it."""
    picture = read_picture(data, side=CROPPED_SIDE if crops else STORED_SIDE)
    image = open_image(data)
    if not crops and max(image.size) < 2 * STORED_SIDE and _is_bare_jpeg(image, data):
        return [data]  # so an exported sample comes back unchanged
    exact = image.format in LOSSLESS_FORMATS
    cut = [_crop(picture, box) for box in crops] or [picture.pixels]
    return [encode(p, exact=exact or p.shape[0] * p.shape[1] <= LOSSLESS_PIXELS) for p in cut]


def preview(picture: Picture, side: int) -> bytes:
    """A copy that any browser can show, at most `side` pixels long."""
    image = Image.fromarray(picture.pixels)
    image.thumbnail((side, side))
    return encode(np.asarray(image), exact=max(picture.width, picture.height) <= side)


def encode(pixels: Pixels, *, exact: bool = True) -> bytes:
    """PNG, or else JPEG."""
    file = io.BytesIO()
    options = {"compress_level": 3} if exact else {"quality": QUALITY}
    Image.fromarray(pixels).save(file, "PNG" if exact else "JPEG", **options)
    return file.getvalue()


def ending(picture: bytes) -> str:
    """Of a file that `encode` made."""
    return "png" if picture.startswith(b"\x89PNG") else "jpg"


def data_url(picture: bytes) -> str:
    """A file that `encode` made, as a page can show it with no second request."""
    kind = "png" if ending(picture) == "png" else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


def _is_bare_jpeg(image: Image.Image, data: bytes) -> bool:
    """Whether it holds nothing but the JFIF header and its pixels."""
    segments = [name for name, _ in getattr(image, "applist", [])]
    return segments == ["APP0"] and data.find(JPEG_END) == len(data) - len(JPEG_END)


def _crop(picture: Picture, box: Box) -> Pixels:
    x, y, width, height = box
    if min(width, height) < 1 or not (0 <= x < picture.width and 0 <= y < picture.height):
        raise BadInput(
            f"The crop {x},{y},{width},{height} is empty or outside the picture, which is "
            f"{picture.width} by {picture.height}. Give x,y,width,height in the upright picture."
        )
    x, y, width, height = scaled_box(box, (picture.height, picture.width), picture.pixels.shape)
    return picture.pixels[y : y + height, x : x + width]
