"""The HTTP service: parse, call, present."""
