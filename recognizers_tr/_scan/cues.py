"""The words that announce each entity, as patterns."""

import re
from collections.abc import Mapping


class Cues:
    __slots__ = ("named", "of", "some")

    def __init__(self, patterns: Mapping[str, str]) -> None:
        # A digit ends a cue, as in `tel0532`.
        patterns = {entity: cue.replace(r"\b", "(?![a-z])") for entity, cue in patterns.items() if cue}
        self.of = {entity: re.compile(cue) for entity, cue in patterns.items()}
        self.some = re.compile("|".join(patterns.values()))
        """Each branch begins with a letter and has no group, which lets a search skip ahead."""
        self.named = re.compile("|".join(rf"(?P<{entity}>{cue})" for entity, cue in patterns.items()))
