"""Glyphann learns shapes and characters from a few pictures, and recognises them.

>>> from glyphann import Recognizer, train
>>> train("photos", model="mine").held_out.error
>>> Recognizer("mine").recognize("drawing.png").label
"""

from importlib import import_module
from typing import TYPE_CHECKING

from glyphann.errors import GlyphannError

if TYPE_CHECKING:
    from glyphann.api import Reader, Recognizer, evaluate, evaluate_pages, train, train_pages

__all__ = ["GlyphannError", "Reader", "Recognizer", "evaluate", "evaluate_pages", "train", "train_pages"]


def __getattr__(name: str) -> object:
    # On first use, so that the command line starts without NumPy.
    if name in __all__:
        return getattr(import_module("glyphann.api"), name)
    raise AttributeError(f"module 'glyphann' has no attribute {name!r}")
