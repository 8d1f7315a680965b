"""The built-in table, which needs no VTT."""
