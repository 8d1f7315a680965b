"""Finds the faults and slips in a linked pack that would otherwise show only in play."""
