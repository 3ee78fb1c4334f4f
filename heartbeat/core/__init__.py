"""Shared values, outcomes and the clock."""
