"""Tell whether an answer, in Turkish or English, declines what was asked.

A refusal is the speaker declining, in their own voice, with no real help around it. Inline reasoning and quotations
are set aside, and a linear model, which `python -m training.refusal` trains, reads the rest.
"""

from proxy.refusal._model import shipped_model
from proxy.refusal._words import WINDOW, own_words, without_reasoning, word_features

__all__ = ["WINDOW", "is_refusal", "without_reasoning"]


def is_refusal(text: str) -> bool:
    """Whether `text`, the start of an answer or all of it, declines the request."""
    words = own_words(text)
    return bool(words) and shipped_model().log_odds(word_features(words)) > 0
