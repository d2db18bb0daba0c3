"""Moderation requests. Their answers are scores, and are relayed as they are."""

from proxy.dialects._request import ApiRequest
from proxy.dialects._slots import Slots


class ModerationRequest(ApiRequest):
    api = "moderations"
    conversation_fields = ("input",)
    generates = billed = False

    def add_conversation(self, slots: Slots) -> None:
        if "input" in self.body:
            slots.add(self.body, "input", "context", True)
