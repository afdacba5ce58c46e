"""Roles, dependent inputs and dependent rows."""
