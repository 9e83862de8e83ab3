"""The rules of Exodus NDS."""
