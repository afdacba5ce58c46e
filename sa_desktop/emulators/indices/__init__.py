"""Sobol' indices, Shapley effects, curves and intervals, from a fitted emulator."""
