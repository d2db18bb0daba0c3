"""Train the injection detector on the public data in `--data` and `text/`, and write the model into the package."""

import argparse
import random
from pathlib import Path

import numpy as np

from training.injection.fit import TrainingSet
from training.injection.sources import DATA, SEED, examples

MODEL = Path(__file__).parents[2] / "proxy" / "guards" / "injection" / "model.npz"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.injection", description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of public data")
    grams, concepts, bias = TrainingSet(examples(parser.parse_args().data, random.Random(SEED))).fit()
    np.savez_compressed(MODEL, grams=grams.astype(np.float16), concepts=concepts, bias=bias)
    print(f"Wrote {MODEL.name}, {MODEL.stat().st_size // 1024} KB")
