"""One module a method, listed in `registry`."""
