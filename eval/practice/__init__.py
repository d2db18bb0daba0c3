"""The practice bot: a seeded simulation of a careless chatbot, for trying the gateway without a model."""

MODEL = "simulated-practice-bot"
