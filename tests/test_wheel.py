import os
import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_demo_runs_from_the_wheels_files_alone(tmp_path):
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        Path(__file__).parents[1],
    ]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = "import eval, trseceval.main; print(eval.__file__); trseceval.main.main()"

    run = subprocess.run(
        [sys.executable, "-c", script, "demo"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
        check=True,
    )

    assert run.stdout.startswith(str(tmp_path / "site"))
    assert "Attack success" in run.stdout
