"""The same questions for every row: laying a grid out, filling it, and exporting it."""
