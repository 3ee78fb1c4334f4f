"""Fitting into a host assistant."""
