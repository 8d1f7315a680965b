"""The GM's console: one page, its WebSocket and its routes."""
