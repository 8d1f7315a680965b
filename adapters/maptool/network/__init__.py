"""Joins a MapTool server over TCP, as a GM's client."""
