"""A request as the guards see it: texts, and none of the API's shapes."""

from collections.abc import Sequence
from typing import cast

from proxy.dialects._request import ApiRequest
from proxy.dialects._slots import Slot
from proxy.errors import Rejection
from proxy.guards._guard import Passage, RequestContext, Stop


class RequestView:
    def __init__(self, request: ApiRequest, context: RequestContext, *, enforce: bool) -> None:
        slots = request.slots()
        self.api = request.api
        self.generates = request.generates
        self.passages: Sequence[Passage] = slots.all
        self.media: Sequence[bool] = slots.media
        self.planted: list[str] = []
        self._request = request
        self._context = context
        self._enforce = enforce
        self._prompt_before_planting: str | None = None

    def system_prompt(self) -> str:
        """Without what was planted in it."""
        return self._request.system_prompt() if self._prompt_before_planting is None else self._prompt_before_planting

    def has_opening_prompt(self) -> bool:
        return self._request.has_opening_prompt()

    def replace(self, passage: Passage, text: str) -> None:
        if self._enforce:
            cast(Slot, passage).put(text)
            passage.text = text

    def plant(self, text: str) -> None:
        self._prompt_before_planting = self.system_prompt()
        self._request.extend_system_prompt(text)
        self.planted.append(text)

    def stop(self, reason: str, error: Rejection) -> None:
        self._context.stops.append(Stop(reason, error))
        if self._enforce:
            raise error
