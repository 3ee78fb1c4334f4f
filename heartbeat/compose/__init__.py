"""Turning a subject into words."""
