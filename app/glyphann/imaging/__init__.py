"""From bytes to pixels, from pixels to the mark, and from the mark to 16x16."""
