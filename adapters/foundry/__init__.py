"""Foundry VTT, through our own module in a GM's browser."""
