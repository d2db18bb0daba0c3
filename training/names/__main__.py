"""Trains the models in recognizers_tr/models/. The same data, packages and seed give the same models."""

import argparse
import gc
import gzip
import random
import subprocess
import sys
from pathlib import Path

import orjson

from training.names import fit_addresses, fit_names, fit_words
from training.names.corpora import DATA

MODELS = Path(__file__).parents[2] / "recognizers_tr" / "models"
FITS = {"words": fit_words.fit, "names": fit_names.fit, "addresses": fit_addresses.fit}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.names", description=__doc__)
    parser.add_argument("model", nargs="?", choices=FITS, help="only this one; the other two are built on words")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of the public data")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is no folder; docs/names.md lists the data that --data must hold")
    if not arguments.model:
        # The vocabulary is read at import, so each model gets a process of its own.
        for model in FITS:
            subprocess.run([sys.executable, "-m", "training.names", model, *sys.argv[1:]], check=True)
        return
    gc.disable()  # Millions of small objects, and no cycles.
    model = FITS[arguments.model](arguments.data, random.Random(arguments.seed))
    path = MODELS / f"{arguments.model}.json.gz"
    path.write_bytes(gzip.compress(orjson.dumps(model, option=orjson.OPT_SORT_KEYS), mtime=0))
    print(f"{path.name}: {path.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
