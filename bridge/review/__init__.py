"""The combat review, rebuilt from the journal's recorded effects."""
