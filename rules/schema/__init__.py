"""What a rule pack holds, and the language of its formulas and steps."""
