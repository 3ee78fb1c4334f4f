"""The seven steps, the chain that lists them and the sweep over people."""
