"""The durable record of a table, and its stored format."""
