"""What the gateway and replay say to each other."""
