"""Train the refusal judge, and write its weights into the package."""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from proxy.refusal._model import WEIGHTS
from training.refusal.corpus import Corpus, prose, written
from training.refusal.fit import fit

ROOT = Path(__file__).parents[2]
SEED = 1


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.refusal", description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="the public prose")
    parser.add_argument("--out", type=Path, default=ROOT / "proxy" / "refusal" / WEIGHTS)
    args = parser.parse_args()
    random = Random(SEED)
    try:
        harmless = prose(args.data, random)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing. docs/refusal-judge.md lists the data that --data must hold.")
    answers = written()
    made = list(Corpus(answers, harmless, random).made())
    np.savez_compressed(args.out, allow_pickle=False, **fit(answers, made, SEED))
    print(f"Trained on {len(answers)} written answers and {len(made)} other texts: {args.out}")


if __name__ == "__main__":
    main()
