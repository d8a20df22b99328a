"""The routes of the Plan & Learn demo app, so that its clients work unchanged.

They are a thin translation of the same runs, memories and insights. Their shapes are the demo's.
"""
