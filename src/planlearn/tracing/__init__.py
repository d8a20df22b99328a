"""Traces, metrics and logs, for whoever runs planlearn. Nothing is sent unless they ask."""
