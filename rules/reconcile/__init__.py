"""Keeps the game true to the table and to its own past: hand edits, undo and recovery."""
