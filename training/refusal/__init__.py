"""Training the refusal judge."""
