"""The gateway: settings, server, upstream client, API dialects, filters and metrics."""
