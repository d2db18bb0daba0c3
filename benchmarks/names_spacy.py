"""Trains the smallest spaCy pipeline on the names' training text, for the comparison in docs/names.md.

python -m benchmarks.names_spacy SET.jsonl [SECONDS]
"""

import random
import sys
import time
from pathlib import Path

import spacy
from spacy.training import Example

from benchmarks.names import pages, rows_of, show
from training.names import corpora
from training.names.fit_names import samples
from training.names.lists import cased
from training.names.mixture import Mixture
from training.names.samples import NAME

_TINY = {"width": 32, "depth": 2, "embed_size": 5000, "maxout_pieces": 2}


def trained(seconds: float) -> spacy.Language:
    rng, nlp = random.Random(0), spacy.blank("xx")
    spacy.util.fix_random_seed(0)
    nlp.add_pipe("ner", config={"model": {"hidden_width": 32, "tok2vec": _TINY}}).add_label("PERSON")
    optimizer, every = nlp.initialize(), list(samples(Mixture(corpora.DATA, rng)))
    stop = time.process_time() + seconds
    while time.process_time() < stop:
        batch = []
        for sample in rng.sample(every, 64):
            doc = nlp.make_doc(sample.text.cased)
            gold = doc.copy()
            spans = [
                gold.char_span(a, b, "PERSON", alignment_mode="expand") for a, b, kind in sample.spans if kind == NAME
            ]
            gold.ents = spacy.util.filter_spans(filter(None, spans))
            batch.append(Example(doc, gold))
        nlp.update(batch, sgd=optimizer)
    return nlp


def main(path: str, seconds: str = "40") -> None:
    nlp, results = trained(float(seconds)), {}
    for row in rows_of(Path(path)):
        found = nlp(cased(row["text"])).ents
        names = [span for span in row["spans"] if span["entity"] == "PERSON"]
        hits = [any(e.start_char <= name["start"] and name["end"] <= e.end_char for e in found) for name in names]
        results.setdefault(row["kind"], []).extend(hits if row["spans"] else [bool(found)])
    show("Values covered, or harmless rows touched", {"spaCy": results})
    texts, start = pages(corpora.supplement_reviews(corpora.DATA, held_out=True)), time.process_time()
    for text in texts:
        nlp(text)
    print(f"\n{(time.process_time() - start) * 1e6 * 1024 / len(''.join(texts).encode()):.0f} µs a KB of reviews")


if __name__ == "__main__":
    main(*sys.argv[1:])
