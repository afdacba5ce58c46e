"""Telling inputs from results, and realizations from other rows."""
