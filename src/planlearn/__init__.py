"""A research agent that quotes what code has checked and reuses the plans that worked."""
