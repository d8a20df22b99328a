"""From the rows of a file to a typed table and its searchable text."""
