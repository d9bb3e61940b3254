"""The HTML templates in static/, for pages and reports. They escape every value."""

import jinja2

from glyphann import shipped

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(shipped.static()),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
