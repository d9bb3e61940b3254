"""Glyphann learns shapes and characters from a few pictures, and recognises them."""
