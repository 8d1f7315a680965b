"""The living dungeon: shaped and moving areas, doors, teleporters, ambushes and chains of hazards."""
