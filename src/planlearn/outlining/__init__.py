"""The planner for a model that reads well and plans badly: it outlines, and code builds the plan.

All rules of English for planning are here, and only `app` imports it. To see whether it earns its
place, run `benchmarks.questions` and `benchmarks.tables` with and without `--write-plans`.
"""
