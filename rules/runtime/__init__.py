"""What making a ruling needs: the draft, tasks, dice, and working out formulas."""
