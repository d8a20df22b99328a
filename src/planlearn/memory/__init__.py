"""What was learned: patterns, and their record."""
