"""Finds the faults in a linked pack that would otherwise show only in play."""
