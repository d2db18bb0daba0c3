"""What the gateway adds to a provider's bill for input tokens: `python -m benchmarks.bill`."""
