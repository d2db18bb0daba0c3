"""`python -m grafana.build`, in the checkout: write the dashboards' JSON and the recording rules."""

from pathlib import Path

from grafana_foundation_sdk.cog.encoder import JSONEncoder

from grafana import live, recording, scorecard

ROOT = Path(__file__).resolve().parents[1]


def files() -> dict[Path, str]:
    encoder = JSONEncoder(sort_keys=True, indent=2)
    return {
        ROOT / "grafana/dashboards/live.json": encoder.encode(live.build()) + "\n",
        ROOT / "grafana/dashboards/scorecard.json": encoder.encode(scorecard.build()) + "\n",
        ROOT / "deploy/prometheus/recording.yml": recording.build(),
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
