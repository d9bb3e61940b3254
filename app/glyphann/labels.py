"""Labels are any text. This module makes them safe as folder names, and gets them back."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

from glyphann import limits
from glyphann.errors import BadInput

# What some system forbids in a name, or drops from its ends. A leading dot would hide the folder.
UNSAFE = re.compile(r'[<>:"/\\|?*%]|^[. ]|[. ]$')
# What systems leave behind, and readers of samples skip.
LITTER = ("__macosx", "__pycache__", "@eadir", "thumbs.db", "desktop.ini", "icon\r")
# Those, and the devices of Windows.
RESERVED = re.compile("|".join([r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", *map(re.escape, LITTER)]), re.I)
FOLDER_NAME_BYTES = 255


def clean_label(text: str) -> str:
    """The label as it is stored: NFC, with no space around it."""
    label = unicodedata.normalize("NFC", text).strip()
    if not label:
        raise BadInput("A label cannot be empty. Give the class a name.")
    if len(label) > limits.LABEL_LENGTH:
        raise BadInput(f"The label {label[:20]!r}... is longer than {limits.LABEL_LENGTH} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in label):
        raise BadInput(f"The label {label!r} holds a control character or is not UTF-8. Type it again.")
    return label


def folder_name(label: str, beside: Iterable[str] = ()) -> str:
    """The folder for a label, among the folders `beside` it.

    One that already stands for the label is reused. A new one differs from the others even where names
    ignore case: `a` beside `A` becomes `%61`.
    """
    beside = list(beside)
    for name in beside:
        if label_of(name) == label:
            return name
    taken = {_folded(name) for name in beside}
    unsafe = {match.start() for match in UNSAFE.finditer(label)}
    for leading in range(len(label) + 1):
        name = "".join(_escaped(c) if i < leading or i in unsafe else c for i, c in enumerate(label))
        if _folded(name) not in taken and not RESERVED.fullmatch(name):
            break
    if len(name.encode()) > FOLDER_NAME_BYTES:
        raise BadInput(f"The label {label!r} is too long for a folder name. Shorten it.")
    return name


def label_of(folder: str) -> str:
    """The label that a folder stands for. A name made by hand, such as `100%`, stands for itself."""
    label = unquote(folder)
    return unicodedata.normalize("NFC", folder if "\ufffd" in label else label).strip()


def _escaped(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
