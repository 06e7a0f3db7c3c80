"""The real command, in a real terminal."""

import os
import pty
import select
import shlex
import shutil
import signal
import subprocess
import sys

from sea_tui.cli.main import main
from sea_tui.store.run import Run
from tests.support.audits import new_audit, wait_for
from tests.support.bases import make_base
from tests.support.endpoint import Endpoint
from tests.support.screens import after, settled, viewing
from tests.support.terminals import SEA, Terminal


def read_until(terminal, text):
    seen = b""
    while text.encode() not in seen:
        assert select.select([terminal], [], [], 90)[0], seen
        seen += os.read(terminal, 1 << 16)
    return seen


def test_attaching_pruning_and_detaching_says_how_to_come_back(opera):
    script = opera()
    script.passage("odd", "www", title="Odd \x1b]52;c;eA==\x07[/b]")
    terminal, child = pty.openpty()
    command = [sys.executable, "-m", "sea_tui", "attach", "run", "--low-bandwidth"]
    env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    with subprocess.Popen(command, stdin=child, stdout=child, stderr=child, env=env) as viewer:
        try:
            assert b"]52" not in read_until(terminal, "Odd [/b]")
            for key, answer in [("p", "Pruned"), ("q", "Detach"), ("d", "sea attach run")]:
                os.write(terminal, key.encode())
                read_until(terminal, answer)
            assert viewer.wait(90) == 0
        finally:
            viewer.kill()
            os.close(terminal)
            os.close(child)
    assert script.now().marks == {"odd": "pruned"}
    assert not script.state.stopping


def test_without_a_terminal_it_names_the_alternatives(opera, capsys):
    assert main(["attach", str(opera().folder)]) == 2
    assert "sea status" in capsys.readouterr().err


def test_a_screen_ends_with_its_terminal_though_no_hang_up_reaches_it(tmp_path):
    with Endpoint() as server:
        base, review = make_base(tmp_path / "kb"), {"mode": "all"}  # so the engine waits for ever
        with new_audit(tmp_path / "run", base, server, review=review) as run:
            command = f"trap '' HUP; {shlex.join([*SEA, 'resume', str(run.folder)])}; exit $?"
            try:
                with Terminal(["sh", "-c", command]) as terminal:
                    terminal.wait_for("to review")
                    terminal.hang_up()
                    assert terminal.process.wait(60) == 128 + signal.SIGHUP
                assert run.engine_alive()
            finally:
                main(["ctl", str(run.folder), "stop"])
                wait_for(run, lambda _: not run.engine_alive())


async def test_a_screen_whose_folder_has_gone_says_so(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        shutil.rmtree(script.folder)
        pages = [await settled(pilot), *[await after(pilot, key) for key in ("p", "space", "W")]]
    for page in pages:
        assert "folder was deleted" in page
        assert "Errno" not in page and "nterrupted" not in page
    assert not script.folder.exists()


async def test_a_screen_follows_a_renamed_folder_and_says_so(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        renamed = script.folder.rename(script.folder.with_name("renamed"))
        page = await after(pilot, "p")
    assert "folder was renamed" in page and "running" in page
    with Run(renamed) as run:
        assert run.state.marks == {"grimani": "pruned"}
