"""The one family of errors. Each message names the file or value, the cause and the remedy."""


class GlyphannError(Exception):
    """Anything that the user can put right."""


class BadInput(GlyphannError):
    """A value, option or folder that makes no sense."""


class UnreadablePicture(BadInput):
    """Bytes that are not a picture, or a damaged one."""


class DamagedModel(GlyphannError):
    """A model file that is cut short, changed or not a FANN network."""


class TooLarge(GlyphannError):
    """Input past one of the limits. The message states the limit."""


class NotFound(GlyphannError):
    """A file, model, class or job that does not exist."""


class Conflict(GlyphannError):
    """A change that would overwrite other work."""


class Busy(GlyphannError):
    """Too much work is waiting; the same request will succeed later."""
