"""Mock providers that bill a prompt by their documented caching rules. A token is four characters."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

Json = dict[str, Any]
READ, WRITE = 0.1, 1.25
"""The price of a cached token, and of one that is written to the cache, as shares of the usual price."""
_SHORTEST = 1024
_CHARS = 4


class Refused(Exception):
    """The provider would answer 400."""


class Block(NamedTuple):
    role: str
    text: str
    mark: Json | None


class Tokens(NamedTuple):
    total: int
    read: int = 0
    written: int = 0

    @property
    def cost(self) -> float:
        return self.total - self.read - self.written + self.read * READ + self.written * WRITE


def blocks_of(body: Json, mark: str) -> Iterator[Block]:
    """The prompt of a request of any of the three APIs, in the order in which it is cached."""
    opening = {"role": "system", "content": body.get("system") or body.get("instructions") or []}
    for message in (opening, *(body.get("messages") or body["input"])):
        role, content = message["role"].replace("developer", "system"), message["content"]
        for part in [{"text": content}] if isinstance(content, str) else content:
            yield Block(role, part["text"], part.get(mark))


class Provider:
    def __init__(self) -> None:
        self._cache: set[int] = set()

    def bill(self, body: Json) -> Tokens:
        raise NotImplementedError

    def _at_breakpoints(self, blocks: list[Block], marked: list[int]) -> Tokens:
        """The longest prefix that an earlier breakpoint ended is read. The rest, up to the last mark, is written."""
        ends = [size // _CHARS for size in accumulate(len(block.text) for block in blocks)]
        names = list(accumulate((block[:2] for block in blocks), lambda name, block: hash((name, block)), initial=0))
        marked = [at for at in marked if ends[at] >= _SHORTEST]
        last = max(marked, default=-1)
        read = max((ends[at] for at in range(last + 1) if names[at + 1] in self._cache), default=0)
        self._cache.update(names[at + 1] for at in marked)
        return Tokens(ends[-1], read, ends[last] - read if marked else 0)


class OlderOpenAI(Provider):
    """Before GPT-5.6: any exact prefix, in steps of 128 tokens. It refuses breakpoints, as the worse case."""

    def bill(self, body: Json) -> Tokens:
        blocks = list(blocks_of(body, "prompt_cache_breakpoint"))
        if any(block.mark for block in blocks):
            raise Refused("Unknown parameter: prompt_cache_breakpoint.")
        text = "".join(block.text for block in blocks)
        prefixes = {size: hash(text[: size * _CHARS]) for size in range(_SHORTEST, len(text) // _CHARS + 1, 128)}
        read = max((size for size, name in prefixes.items() if name in self._cache), default=0)
        self._cache.update(prefixes.values())
        return Tokens(len(text) // _CHARS, read)


class NewerOpenAI(Provider):
    """GPT-5.6 and later: an implicit breakpoint at the end, and the latest three explicit ones.

    The end of the opening system text counts as one too. That makes an application without the gateway as cheap as
    it can be, so the ratio errs against the gateway.
    """

    def bill(self, body: Json) -> Tokens:
        blocks = list(blocks_of(body, "prompt_cache_breakpoint"))
        opening = next(at for at, block in enumerate(blocks) if block.role != "system") - 1
        explicit = [at for at, block in enumerate(blocks) if block.mark][-3:]
        return self._at_breakpoints(blocks, [max(opening, 0), *explicit, len(blocks) - 1])


class Anthropic(Provider):
    """Up to each of at most four `cache_control` marks. One at the top level stands for one on the last block."""

    def bill(self, body: Json) -> Tokens:
        blocks = list(blocks_of(body, "cache_control"))
        marks = [(at, block.mark) for at, block in enumerate(blocks) if block.mark]
        if body.get("cache_control"):
            marks.append((len(blocks) - 1, body["cache_control"]))
        lives = [mark.get("ttl", "5m") for _, mark in marks]
        if len(marks) > 4 or lives != sorted(lives):
            raise Refused("At most four cache_control blocks, and none of an hour after one of five minutes.")
        return self._at_breakpoints(blocks, [at for at, _ in marks])
