"""Text helpers that every part of replay needs."""

import hashlib
import unicodedata
from pathlib import Path

from proxy.errors import UserError


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        base = unicodedata.normalize("NFKD", chr(code))[0].lower()[0]
        self[code] = "i" if base == "ı" else str(int(base)) if base.isdecimal() else base
        return self[code]


_FOLDING = _Folding()


def fold_in_place(text: str) -> str:
    """Lower case, ASCII digits and no accents, character for character, so that offsets stay true."""
    return text.translate(_FOLDING)


def visible(text: str) -> str:
    """Write out the characters that a terminal, a page or an XML parser would obey or hide."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t\xa0" else ascii(c)[1:-1] for c in text)


def one_line(text: str, limit: int = 200) -> str:
    line = visible(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def read_text(path: Path, encoding: str = "utf-8", remedy: str = "save it as UTF-8") -> str:
    try:
        return path.read_text(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}; check the path") from None
    except UnicodeError:
        raise UserError(f"{path} is not {encoding} text; {remedy}") from None
    except LookupError:
        raise UserError(f"{encoding!r} is not an encoding; try utf-8, cp1254 or utf-16") from None
