"""The planner for a model that reads well and plans badly. It answers one narrow question at a
time, under a grammar, and code puts the steps together. Only `app` imports it. Its rules of English
are in `tables` and `parts`.

To see whether it earns its place, compare the arms of `benchmarks.questions`, and of
`benchmarks.tables`.
"""
