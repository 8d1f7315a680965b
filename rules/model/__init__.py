"""The game as frozen values: board, state, events, effects and rulings."""
