"""Every interaction in, and every error out."""
