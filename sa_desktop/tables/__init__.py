"""Files to realizations: readers, layout, joining, histories and checks."""
