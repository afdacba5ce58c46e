"""Transforms, screening, cross-validation and stacking."""
