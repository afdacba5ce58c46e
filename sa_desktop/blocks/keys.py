"""What a figure or a table is known by, whatever its number, caption and labels are today.

A key is made of names and codes, from the widest to the narrowest. A block without one cannot be referred to.
"""

Key = tuple[str, ...]


def of_dataset(name: str) -> str:
    """Marked, so that it can follow when the data set is renamed."""
    return f"data set:{name}"


def of_analysis(name: str) -> str:
    return f"analysis:{name}"
