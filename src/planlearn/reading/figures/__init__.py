"""Reads figures from the tables of reports. A model says which line is meant, and code takes the
amount, with its scale, from the column of the period."""
