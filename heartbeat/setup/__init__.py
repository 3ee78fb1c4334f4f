"""Setting a home up and checking it."""
