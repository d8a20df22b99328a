"""The planner for a model that reads well and plans badly: it outlines, and code builds the plan.

All rules of English for planning are here. Only `app` imports it, and it stays only while
`benchmarks.questions` and `benchmarks.tables` show that such a model does worse without it.
"""
