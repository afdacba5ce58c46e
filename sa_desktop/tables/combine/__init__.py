"""Ids, joins and replicates."""
