"""The questions that follow a ranking, each answered from a result with no new simulator runs."""
