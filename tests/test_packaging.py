"""An editable install sees every file of the checkout, and so hides what a wheel would lack."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("agent", "protocol", "sim", "strategies")


def files(folder):
    return {path.relative_to(folder) for name in PACKAGES for path in (folder / name).rglob("*.*")}


def test_a_build_holds_every_file_of_the_packages(tmp_path):
    for name in PACKAGES:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    sources = files(tmp_path)
    build = [sys.executable, "-B", "-c", "import setuptools; setuptools.setup()", "build_py", "-d", "built"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    assert sources - files(tmp_path / "built") == set()
