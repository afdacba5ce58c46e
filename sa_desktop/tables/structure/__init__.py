"""Dependent inputs and dependent rows."""
