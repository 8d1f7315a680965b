"""Turns a freely worded line into the exact command that it means, or says why it cannot."""
