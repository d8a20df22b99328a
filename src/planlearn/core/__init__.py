"""Typed values and pure decisions. Nothing here reads a database, a file or the network."""
