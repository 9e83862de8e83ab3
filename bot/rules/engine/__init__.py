"""The ways into the rules, for any game."""
