"""One folder a table: wire to events, writes to wire. Private."""
