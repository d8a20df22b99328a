"""What was learned: patterns, lessons, facts and preferences, and their record."""
