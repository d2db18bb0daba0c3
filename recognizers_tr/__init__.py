"""Turkish personal data recognizers."""
