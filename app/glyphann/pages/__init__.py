"""The page reader: from a scan to text."""
