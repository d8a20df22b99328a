"""The loop. Start at `graph.py`."""
