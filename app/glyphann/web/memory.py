"""Tells glibc when to keep freed memory, and when to give it back. Elsewhere, this does nothing."""

import ctypes
import platform

from glyphann.limits import MB

GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h


def keep_between_requests() -> None:
    """Getting a photo's buffers from the system each time adds a tenth to its answer's time."""
    if GLIBC:
        GLIBC.mallopt(M_TRIM_THRESHOLD, 64 * MB)
        GLIBC.mallopt(M_MMAP_THRESHOLD, 12 * MB)
        GLIBC.mallopt(M_ARENA_MAX, 1)  # only the main arena can be given back whole


def give_back() -> None:
    if GLIBC:
        GLIBC.malloc_trim(0)
