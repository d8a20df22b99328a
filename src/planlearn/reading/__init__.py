"""The one reader: documents and questions in, answers out. Start at `reader.py`."""
