"""The one figure renderer, for screen and paper."""
