"""The wheel, built from a copy of the project that has private files lying about."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHIPPED = ("sea_tui", "themes", "configs")
PRIVATE = (
    ".env", "configs/.env", "configs/notes.txt", "configs/mine.local.toml", "sea_tui/.env",
    "sea_tui/__pycache__/plain.pyc", "themes/dark.toml.bak", "runs/one/run.sqlite", "tests/a.py",
)  # fmt: skip


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    for folder in SHIPPED:
        shutil.copytree(ROOT / folder, project / folder)
    for file in filter(Path.is_file, ROOT.iterdir()):
        shutil.copy(file, project)
    for name in PRIVATE:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text("private")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    subprocess.run(build, cwd=project, check=True, capture_output=True)
    with zipfile.ZipFile(next((project / "dist").glob("*.whl"))) as built:
        yield built


def test_the_wheel_holds_every_source_style_theme_and_config(wheel):
    files = (file for folder in SHIPPED for file in (ROOT / folder).rglob("*"))
    wanted = {
        "sea_tui/" + file.relative_to(ROOT).as_posix().removeprefix("sea_tui/")
        for file in files
        if file.suffix in (".py", ".toml", ".tcss", ".html", ".css", ".js", ".typed")
        and ".local." not in file.name
    }
    assert {"sea_tui/themes/16-colour.toml", "sea_tui/configs/openai.toml"} <= wanted
    assert wanted - set(wheel.namelist()) == set()


def test_the_wheel_holds_nothing_private(wheel):
    assert [name for name in wheel.namelist() if wheel.read(name) == b"private"] == []
    assert {name.split("/")[0].split("-")[0] for name in wheel.namelist()} == {"sea_tui"}


def test_an_installed_sea_finds_its_themes_and_configs_outside_the_checkout(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    program = (
        "from sea_tui.store.locations import bundled; from sea_tui.tui.app import SeaApp;"
        "print(bundled('configs'), *sorted(SeaApp().available_themes))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
    assert said.decode().split() == [
        str(tmp_path / "site" / "sea_tui" / "configs"),
        *("16-colour", "dark", "high-contrast", "light"),
    ]
