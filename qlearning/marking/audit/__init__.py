"""Watching someone's own training loop from inside its environment, to tell which rule it really runs."""
