"""What both games share: combatants, turns, conditions and distances."""
