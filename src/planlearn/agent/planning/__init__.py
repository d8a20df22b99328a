"""Getting a valid plan from a model that can write one."""
