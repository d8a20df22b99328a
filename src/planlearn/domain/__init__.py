"""Typed records, and pure decisions about them. Nothing here reads a file or the network."""
