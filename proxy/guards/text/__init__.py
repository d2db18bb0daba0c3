"""Ways of reading and writing text that several guards need."""
