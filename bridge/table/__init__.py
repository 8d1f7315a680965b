"""One table at play: its ordered loop, its outbox and its chat."""
