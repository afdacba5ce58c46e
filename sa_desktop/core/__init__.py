"""The values and plumbing that every layer shares."""

__version__ = "1.0.0"
