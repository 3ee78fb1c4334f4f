"""Reading what the user said, and what it changes."""
