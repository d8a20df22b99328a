"""Many runs, to measure: memory on against off, and one memory against none."""
