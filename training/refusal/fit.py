"""Fitting the weights that `proxy.refusal` reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags
from sklearn.linear_model import LogisticRegression

from proxy.refusal._model import length
from proxy.refusal._words import own_words, word_features
from training.refusal.corpus import Example

MADE_WEIGHT = 0.08
"""What a made text counts beside a written one. Made texts are many and resemble each other."""
FREEDOM = 3.0
"""The inverse strength of the ridge penalty."""


def fit(written: list[Example], made: list[Example], seed: int) -> dict[str, NDArray[Any]]:
    """The arrays of the weights file."""
    texts = [word_features(own_words(text)) for text, _ in written + made]
    refusal = np.array([label for _, label in written + made])
    counts = np.repeat([1, MADE_WEIGHT], [len(written), len(made)])
    hashes, columns, holders = np.unique(np.concatenate(texts), return_inverse=True, return_counts=True)
    holds = csr_matrix((np.ones(len(columns)), columns, np.cumsum([0, *map(len, texts)])))
    # A feature of a few made texts alone would add to the file and nothing else.
    known = holds.T @ counts > 4.5 * MADE_WEIGHT
    holds = holds[:, known]

    idf = 1 + np.log(len(texts) / (1 + holders[known]))
    rarities = np.round(idf**2)
    # A feature that leans to one side is freer to grow (Wang and Manning 2012).
    yes, no = (1 + holds.T @ (counts * side) for side in (refusal, ~refusal))
    scale = idf * np.abs(np.log(yes / yes.sum() / (no / no.sum()))) ** 0.5
    rows = diags([1 / length(rarity) for rarity in holds @ rarities]) @ holds @ diags(scale)
    model = LogisticRegression(C=FREEDOM, solver="liblinear", intercept_scaling=3, random_state=seed)
    model.fit(rows, refusal, sample_weight=counts)

    weights = model.coef_[0] * scale
    step = np.abs(weights).max() / 127
    return {
        "gaps": np.diff(hashes[known], prepend=0).astype(np.uint16),
        "weights": np.round(weights / step).astype(np.int8),
        "rarities": rarities.astype(np.uint8),
        "step": step,
        "bias": model.intercept_[0],
    }
