"""Putting the disk's errors into words, for a request and for a job alike."""

import errno


def is_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def trouble(error: OSError) -> str:
    if is_full(error):
        return "The disk is full. What was stored before is safe. Free some space, and try again."
    return f"The server cannot read or write its home: {error.strerror or error}."
