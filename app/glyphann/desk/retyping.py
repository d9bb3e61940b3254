"""From a line as the user retyped it to fixes: which words changed, and the ink of each character."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from glyphann.desk.fixes import Cell, Fix, TextRow, apply_fix, text_of
from glyphann.desk.places import around
from glyphann.pages.result import Box, Glyph
from glyphann.pages.transcripts import glyph_labels

LONGEST_LIGATURE = 3  # characters or glyphs: a longer change says nothing about any one shape


def fixes_for(row: TextRow, text: str, confirmed: Sequence[int] = ()) -> list[Fix]:
    """What turns the row into the text: a fix for each run of changed words, and for each word confirmed."""
    words, typed = row.words, text.split()
    runs: list[list[int]] = []
    for start, end, first, last in _differences([text_of(word) for word in words], typed):
        if start == end:  # a new word has no ink of its own, so it goes with a neighbour
            start, end, first, last = (start - 1, end, first - 1, last) if start else (0, 1, 0, last + 1)
        if runs and start < runs[-1][1]:
            runs[-1][1::2] = end, last
        else:
            runs.append([start, end, first, last])
    fixes = [_retype(words, start, end, typed[first:last]) for start, end, first, last in runs]
    for at, word in enumerate(words):
        if at in confirmed and not any(start <= at < end for start, end, _, _ in runs):
            fixes.append(Fix(around([cell.glyph.box for cell in word]), [_checked(cell) for cell in word]))
    trial = replace(row, cells=list(row.cells))
    for fix in fixes:
        apply_fix(fix, trial.cells)
    # Where words overlap, their places cannot tell them apart, and only the whole line can be fixed.
    return fixes if trial.text == " ".join(typed) else [_retype(words, 0, len(words), typed)]


def typed_cell(text: str, box: Box, *, spaced: bool = False, exact: bool = True, was: str = "") -> Cell:
    return Cell(Glyph(text, box, 1.0, False), spaced, True, exact, None if was == text else was)


def _differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
    """The stretch of the old and the stretch of the new, for each place where they differ."""
    for equal, group in groupby(Levenshtein.opcodes(old, new), lambda step: step.tag == "equal"):
        if not equal:
            steps = list(group)
            yield steps[0].src_start, steps[-1].src_end, steps[0].dest_start, steps[-1].dest_end


def _retype(words: list[list[Cell]], start: int, end: int, typed: Sequence[str]) -> Fix:
    """For the words from `start` to before `end`."""
    old = [cell for word in words[start:end] for cell in word]
    x, y, width, height = around([cell.glyph.box for cell in old])
    before = max(x - height // 2, _right(words[start - 1][-1]) if start else 0)
    after = min([x + width + height // 2, *(word[0].glyph.box[0] for word in words[end : end + 1])])
    cells = list(_retyped(old, typed, (before, y, after - before, height)))
    return Fix(around([cell.glyph.box for cell in old + cells]), cells)


def _retyped(old: list[Cell], words: Sequence[str], room: Box) -> Iterator[Cell]:
    """The words' characters, each on the ink that it is likeliest to stand for."""
    typed = [(label, not at) for word in words for at, label in enumerate(glyph_labels(word))]
    at = place = 0
    changes = _differences([cell.glyph.text for cell in old], [label for label, _ in typed])
    for start, end, first, last in (*changes, (len(old), len(old), len(typed), len(typed))):
        for cell, (_, spaced) in zip(old[at:start], typed[place:first], strict=True):
            yield replace(_checked(cell), spaced=spaced)
        at, place, gone, new = end, last, old[start:end], typed[first:last]
        if len(gone) == len(new):
            for cell, (label, spaced) in zip(gone, new, strict=True):
                yield typed_cell(label, cell.glyph.box, spaced=spaced, exact=cell.exact, was=cell.glyph.text)
        elif new:
            box = around([cell.glyph.box for cell in gone]) if gone else _gap(old, start, room)
            yield from _spread(new, box, gone)


def _spread(typed: list[tuple[str, bool]], box: Box, gone: list[Cell]) -> Iterator[Cell]:
    short = max(len(typed), len(gone)) <= LONGEST_LIGATURE and not any(spaced for _, spaced in typed[1:])
    if gone and short:
        text, exact = "".join(label for label, _ in typed), all(cell.exact for cell in gone)
        yield typed_cell(text, box, spaced=typed[0][1], exact=exact, was=text_of(gone))
        return
    x, y, width, height = box
    for at, (label, spaced) in enumerate(typed):
        part = x + width * at // len(typed), y, max(width // len(typed), 1), height
        yield typed_cell(label, part, spaced=spaced, exact=False)


def _gap(cells: list[Cell], at: int, room: Box) -> Box:
    """Where a glyph that was passed over would be. A reading that finds it must not then show it twice."""
    x, y, width, height = room
    left, right = _right(cells[at - 1]) if at else x, cells[at].glyph.box[0] if at < len(cells) else x + width
    return min(left, right), y, max(abs(right - left), 1), height


def _right(cell: Cell) -> int:
    return cell.glyph.box[0] + cell.glyph.box[2]


def _checked(cell: Cell) -> Cell:
    return replace(cell, glyph=replace(cell.glyph, confidence=1.0, doubtful=False), checked=True)
