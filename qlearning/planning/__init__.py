"""Working from the model: the exact answer, and the exact value of any policy."""
