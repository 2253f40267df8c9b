"""Web pages that need no server: of a run, of a comparison, and of all the examples."""
