"""The values and plumbing that every layer shares."""
