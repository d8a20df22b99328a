"""Plans that query tables: built by code for a small model, and checked for a strong one."""
