"""The real command, in a real terminal."""

import os
import pty
import select
import subprocess
import sys

from sea_tui.cli.main import main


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
