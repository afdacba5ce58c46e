"""One module or small package for each method, listed in `registry`."""
