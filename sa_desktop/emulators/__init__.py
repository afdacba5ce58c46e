"""Fitted stand-ins for the simulator, and the indices of a fitted function."""
