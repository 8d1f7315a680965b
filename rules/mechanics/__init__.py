"""The mechanics that every rule set is built from."""
