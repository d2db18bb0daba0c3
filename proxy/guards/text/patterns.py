"""Patterns that are made from a personal value."""

import re
from re import _compiler  # type: ignore[attr-defined]


def compile_once(pattern: str, flags: re.RegexFlag = re.NOFLAG) -> re.Pattern[str]:
    """`re.compile` would keep it after the request, and has no public way not to. Nor has `regex`."""
    compiled: re.Pattern[str] = _compiler.compile(pattern, flags.value)
    return compiled
