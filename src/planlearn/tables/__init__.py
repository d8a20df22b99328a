"""Sheets and delimited files as typed tables, and read-only SQL over them."""
