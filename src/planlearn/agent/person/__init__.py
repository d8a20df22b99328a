"""Where a run stops for its person: a question, a plan's review, a call's approval."""
