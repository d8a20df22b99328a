"""Planning as search. A branch is a plan, and each trip round the graph runs and scores one.

`moves` says where else to look, `policies` which move to make and when to stop, `scores` and
`critic` how good a branch is, `reuse` what it need not pay for, and `search` puts them together.
"""
