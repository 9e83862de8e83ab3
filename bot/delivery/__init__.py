"""What Discord is sent, and when."""
