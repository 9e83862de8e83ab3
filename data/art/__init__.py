"""Dice and symbol images, uploaded to Discord as application emojis."""
