"""Spans, sentences, words, and the dates and numbers in them."""
