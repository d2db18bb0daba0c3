"""Images and links, by which an answer can carry data to somebody else's server."""
