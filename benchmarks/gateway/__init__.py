"""The gateway beside a bare relay and LiteLLM: `python -m benchmarks.gateway`."""
