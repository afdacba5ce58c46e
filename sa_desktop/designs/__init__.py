"""Sampling plans, and their recognition in an imported sample."""
