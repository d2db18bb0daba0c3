"""The decisions about one request and its answer. No socket, and no API's shapes."""
