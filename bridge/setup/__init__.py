"""The first five minutes: `gridwarden init`, and what `gridwarden check` offers to add."""
