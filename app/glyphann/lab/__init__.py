"""The noise experiments."""
