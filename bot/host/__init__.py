"""Running the bot, and looking after its database."""
