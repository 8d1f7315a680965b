"""The daemon: configuration, journal, outbox and commands. Private."""
