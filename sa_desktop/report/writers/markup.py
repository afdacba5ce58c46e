"""What the XML of Excel and of Word have in common."""

from html import escape

from sa_desktop.report.writers.numbering import printable

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
OFFICE = f"{SCHEMAS}/officeDocument/2006/relationships"


def escaped(text: str) -> str:
    """Safe as an element's text and as an attribute."""
    return escape(printable(text))
