"""Getting a valid plan from a model: a strong one writes it, a small one outlines it."""
