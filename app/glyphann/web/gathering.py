"""Small pictures that arrive together are scored together, which costs little more than scoring one."""

import asyncio
from dataclasses import dataclass, field

from glyphann.imaging.sight import Sight, look
from glyphann.recognizer.answer import Answer
from glyphann.recognizer.recognizer import Recognizer
from glyphann.web import monitoring
from glyphann.web.questions import Question


@dataclass
class _Group:
    sights: list[Sight | None] = field(default_factory=list)
    answers: list[Answer] | None = None


class Gathering:
    """Nothing waits for company: a group is whatever one turn of the event loop brings."""

    def __init__(self) -> None:
        self._open: dict[tuple[Question, Recognizer], _Group] = {}

    async def ask(self, question: Question, recognizer: Recognizer, picture: bytes) -> Answer:
        await asyncio.sleep(0)  # the others read their bodies first, so each stage runs with warm caches
        sight = look(picture, recognizer.framing)
        group = self._open.setdefault((question, recognizer), _Group())
        place = len(group.sights)
        group.sights.append(sight)
        await asyncio.sleep(0)
        if group.answers is None:
            self._open.pop((question, recognizer), None)
            group.answers = recognizer.answers(group.sights, **question.options(recognizer))
        return monitoring.counted(group.answers[place])
