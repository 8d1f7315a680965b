"""The game: values, events, dice and the engine. No I/O, clock or global randomness. Private."""
