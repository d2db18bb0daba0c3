"""The rule on tool calls that send: to whom they may carry whose values."""
