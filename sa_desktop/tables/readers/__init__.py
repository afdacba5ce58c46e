"""A module for each file format or tool, listed in `registry`."""
