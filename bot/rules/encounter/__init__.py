"""What every game shares: combatants, turns, conditions and distances."""
