"""Results and data described as blocks."""
