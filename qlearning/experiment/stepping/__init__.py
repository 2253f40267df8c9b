"""One step of learning at a time, explained."""
