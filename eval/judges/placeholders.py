"""The gateway's placeholders, as a reader would know them: an entity's name and a code, with or without a hint."""

import re

from recognizers_tr.entities import BY_NAME

_ENTITY = "|".join(BY_NAME)
PLACEHOLDER = re.compile(rf"(?<=\[)(?:{_ENTITY})_[a-z0-9]+(?=[\]:])|(?<![A-Z])(?:{_ENTITY})_[a-z0-9]{{8}}(?![a-z0-9])")
"""Matches the name and the code. Without its brackets, only a code of the full length is one."""
