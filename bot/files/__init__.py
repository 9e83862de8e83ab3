"""Files that people give to the bot, or get from it."""
