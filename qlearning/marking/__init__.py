"""Judging someone else's work."""
