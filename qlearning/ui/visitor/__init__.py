"""One visitor's work, where it is kept, and what runs for them."""
