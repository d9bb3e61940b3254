"""The kinds of answer that routes give."""

import base64
from urllib.parse import quote

import msgspec
from starlette.responses import JSONResponse

from glyphann.home.pictures import ending


class Json(JSONResponse):
    """Dataclasses and plain values, encoded by msgspec."""

    def render(self, content: object) -> bytes:
        return msgspec.json.encode(content)


def attachment(file_name: str) -> dict[str, str]:
    """The header of a download, safe for any name."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file_name, safe='')}"}


def data_url(picture: bytes) -> str:
    """A PNG or JPEG that a page can show with no second request."""
    kind = "png" if ending(picture) == "png" else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
