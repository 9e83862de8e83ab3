"""Symbol pools and numeric dice: their notation, rolling and odds."""
