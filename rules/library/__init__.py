"""The functions and verbs that a pack can use, and the reader that links a pack to them."""
