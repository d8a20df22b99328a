"""Many runs: scheduling them, and telling those who watch."""
