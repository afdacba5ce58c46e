"""Sensitivity analysis of Monte Carlo realizations."""

__version__ = "1.0.0"
