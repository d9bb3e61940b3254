"""What a person would type for each box of the desk, worked out from the transcripts.

A reader that was taught the transcripts finds where each of their characters is printed. It is used for
nothing else. Where a transcript omits a passage, such as a running head, that reader's own answer stands.
"""

import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphann.pages.transcripts import loosely, tidy

HALVES = {"“": "‘", "”": "’", '"': "'"}
WITHIN = 0.7  # the share of a character's width that a box must hold


def printed_characters(page, transcript):
    """The labels and the boxes (x, y, width, height) of a page's characters."""
    glyphs = [glyph for line in page.lines for word in line.words for glyph in word.glyphs]
    owners = [number for number, glyph in enumerate(glyphs) for _ in glyph.text]
    read, typed = list("".join(glyph.text for glyph in glyphs)), "".join(tidy(transcript).split())
    for step in Levenshtein.opcodes(loosely("".join(read)), loosely(typed)):
        if step.tag == "replace" and step.src_end - step.src_start <= 2:
            for at, character in enumerate(typed[step.dest_start : step.dest_end], step.src_start):
                # Transcripts set headings in the case that they please.
                read[at] = read[at] if read[at].lower() == character.lower() else character
    labels = [""] * len(glyphs)
    for owner, character in zip(owners, read, strict=True):
        labels[owner] += character
    return labels, np.array([glyph.box for glyph in glyphs]).reshape(-1, 4)


def answers(labels, printed, boxes):
    """For each box, the characters within it; "" for dirt, or for a part of one."""
    found = []
    for box in np.asarray(boxes):
        shared = np.minimum(box[:2] + box[2:], printed[:, :2] + printed[:, 2:]) - np.maximum(
            box[:2], printed[:, :2]
        )
        across, down = (shared.clip(0) / printed[:, 2:]).T
        whole = np.flatnonzero((across >= WITHIN) & (down >= WITHIN))
        # A stop may lie under the overhang of a letter, and have a box of its own.
        if len(whole) > 1 and printed[whole, 2].max() >= box[2] - 1:
            whole = whole[[printed[whole, 2].argmax()]]
        halves = [HALVES.get(labels[at], "") for at in np.flatnonzero((across > 0.3) & (down >= WITHIN))]
        found.append("".join(labels[at] for at in whole) or "".join(halves))
    return found
