"""The HTTP door: the API, the routes of the Plan & Learn demo, and the dashboard."""
