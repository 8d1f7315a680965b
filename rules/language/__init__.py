"""The language of rule packs: formulas and steps that cannot run code or run long."""
