"""The archivist's desk: from scans to proofread text, with no transcript."""
