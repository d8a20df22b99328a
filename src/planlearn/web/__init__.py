"""The web as a source: searching it, fetching pages safely, and keeping what they said."""
