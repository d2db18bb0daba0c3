"""Where each API keeps its text. Nothing here knows about personal data or canaries."""
