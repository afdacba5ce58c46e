"""The values and plumbing that every layer shares."""

__version__ = "2.0.0"
