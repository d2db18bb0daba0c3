"""A bank's chat application and a seeded simulation of a careless model, for trying the gateway with neither."""

MODEL = "simulated-practice-bot"
MARK = "[simülasyon] "
"""Every answer of the bot starts with it."""
