"""The kinds of answer that routes give."""

from typing import Any
from urllib.parse import quote

import msgspec
from starlette.responses import JSONResponse


class Json(JSONResponse):
    """Dataclasses and plain values, encoded by msgspec."""

    def render(self, content: object) -> bytes:
        return msgspec.json.encode(content)


def attachment(file_name: str) -> dict[str, str]:
    """The header of a download, safe for any name."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file_name, safe='')}"}


def file_answer(media_type: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that answers with a file."""
    return {200: {"content": {media_type: {"schema": {"type": "string", "format": "binary"}}}}}
