"""Fits the network of `recognizers_tr/entities/person/network.py` to examples with options, as `linear.py` has them."""

import random
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, vstack

from recognizers_tr._scan.model import SCALE
from recognizers_tr.entities.person.network import UNITS, packed
from training.names.linear import Examples

_BATCH, _RAREST = 256, 12
_EPOCHS, _PACE, _CAUTION = 8, 0.08, 1.0
"""AdaGrad's passes and step, and the squared slope that it starts from, which keeps a rare feature's steps small."""
_DECAY, _DROPOUT = 0.02, 0.25
_WORDLESS, _UNNAMED = 0.25, 0.2
"""The chance that a step leaves out all the features that name a word, and else that it leaves out each one."""
_SLIGHTEST = 50
_SIGNS = np.repeat(np.float32([1, -1]), UNITS // 2)


@dataclass
class _Batch:
    features: np.ndarray
    """Those that occur in it, which are the columns of `rows`."""
    rows: csr_matrix
    """What each example's options share, and then each option."""
    firsts: np.ndarray
    owner: np.ndarray
    truth: np.ndarray
    weights: np.ndarray


def _parts(feature: str) -> list[str]:
    """Half of a kind stands for each of its places, so that a rare kind learns from the common ones."""
    role, kind = feature[:2], feature[2:]
    if role[0] == "*":
        return [role + part for part in (f"L{kind[0]}", f"F{kind[1]}", f"N{kind[2]}", f"a{kind[:2]}", f"b{kind[1:]}")]
    if role[0] == "+":
        steps = [f"{role}S{step}" for step in "234567" if step <= kind[0]]
        return [f"{role}C{kind[1]}", f"{role}P{kind[2:]}", *steps]
    return [feature]


def _expansion(examples: Examples) -> tuple[list[str], csr_matrix]:
    """The parts of features that are common enough to be learned, and which of them each feature stands for."""
    index: dict[str, int] = {}
    pairs = [
        (row, index.setdefault(part, len(index))) for row, name in enumerate(examples.names) for part in _parts(name)
    ]
    matrix = csr_matrix((np.ones(len(pairs), np.float32), tuple(np.array(pairs).T)))
    kept = np.flatnonzero(matrix.T @ examples.counts() >= _RAREST)
    return np.array(list(index), dtype=object)[kept].tolist(), matrix[:, kept]


def _batches(examples: Examples, expansion: csr_matrix, rng: np.random.Generator) -> list[_Batch]:
    shared, options = examples.matrices()
    firsts, chosen, weights = examples.answers()
    sizes, batches = np.diff(firsts, append=options.shape[0]), []
    for some in np.array_split(rng.permutation(len(firsts)), len(firsts) // _BATCH):
        starts = np.cumsum(sizes[some]) - sizes[some]
        owner = np.repeat(np.arange(len(some)), sizes[some])
        rows = firsts[some][owner] + np.arange(len(owner)) - starts[owner]
        both = vstack([shared[some], options[rows]], format="csr") @ expansion
        features, columns = np.unique(both.indices, return_inverse=True)
        compact = csr_matrix((both.data, columns.astype(np.int32), both.indptr), shape=(both.shape[0], len(features)))
        truth = (rows == chosen[some][owner]).astype(np.float32)
        batches.append(_Batch(features, compact, starts, owner, truth, weights[some].astype(np.float32)))
    return batches


def _slope(batch: _Batch, weights: np.ndarray, rng: np.random.Generator) -> tuple[float, np.ndarray]:
    sums, count = batch.rows @ weights, len(batch.firsts)
    layer = sums[:count][batch.owner] + sums[count:]
    awake = rng.random((count, UNITS), np.float32) > _DROPOUT
    signs = (awake * _SIGNS / np.float32(1 - _DROPOUT))[batch.owner]
    scores = np.minimum((np.maximum(layer, 0) * signs).sum(axis=1), 50)
    odds = np.exp(scores)
    totals = 1 + np.add.reduceat(odds, batch.firsts)
    each = batch.weights[batch.owner]
    errors = ((odds / totals[batch.owner] - batch.truth) * each)[:, None] * signs * (layer > 0)
    loss = (batch.weights * np.log(totals)).sum() - (each * batch.truth * scores).sum()
    return float(loss), batch.rows.T @ np.vstack([np.add.reduceat(errors, batch.firsts), errors])


def fit(examples: Examples, seeded: random.Random) -> dict[str, str]:
    rng = np.random.default_rng(seeded.getrandbits(64))
    names, expansion = _expansion(examples)
    batches = _batches(examples, expansion, rng)
    is_a_word = np.array([name[0] == "=" for name in names])
    weights = rng.normal(0, 0.05, (len(names), UNITS)).astype(np.float32)
    # A rare feature would keep its random start.
    weights[expansion.T @ examples.counts() < len(examples) / 200] = 0
    squares = np.full_like(weights, _CAUTION)
    steps = np.concatenate([rng.permutation(len(batches)) for _ in range(_EPOCHS)])
    losses = []
    for step, batch in enumerate(batches[index] for index in steps):
        used = batch.features
        hidden = rng.random(len(used)) < (1 if rng.random() < _WORDLESS else _UNNAMED)
        shown = ~(is_a_word[used] & hidden)[:, None]
        own = weights[used]
        loss, slope = _slope(batch, own * shown, rng)
        slope = (slope + _DECAY * own) * shown
        squares[used] = total = squares[used] + slope * slope
        weights[used] = own - _PACE * min(1, 2 - 2 * step / len(steps)) * slope / np.sqrt(total)
        losses.append(loss / batch.weights.sum())
    print(f"{len(examples):,} examples, {len(names):,} features, mean loss {np.mean(losses[-len(batches) :]):.4f}")
    rounded = np.rint(expansion @ weights * SCALE).astype(int).tolist()
    rows = zip(examples.names, rounded, strict=True)
    return {name: f"{packed(row):x}" for name, row in rows if sum(map(abs, row)) > _SLIGHTEST}
