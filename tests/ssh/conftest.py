import getpass
import grp
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.terminals import Terminal

# A login starts with a fresh environment, so these are passed in the command.
PASSED = ("SEA_HOME", "SEA_CACHE", "HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_OFFLINE")
ON_A_PTY = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))"


def sshd_can_give_a_pty():
    """It hands each pty to the group tty. Only root may do that, where the system has not."""
    master, slave = os.openpty()
    with open(master), open(slave):
        groups = {each.gr_name: each.gr_gid for each in grp.getgrall()}
        return os.geteuid() == 0 or os.fstat(slave).st_gid == groups.get("tty", os.getgid())


@pytest.fixture
def ssh(tmp_path):
    """Starts an sshd on loopback. `ssh(command)` is a `Terminal` that runs `command` through it."""
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    if not (sshd and shutil.which("ssh")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("OpenSSH's sshd or ssh is absent")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # as its service would, at boot
    for key in ("host", "user"):
        keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key]
        subprocess.run(keygen, check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "sshd_config").write_text(
        f"""
        ListenAddress 127.0.0.1:{port}
        HostKey "{tmp_path / "host"}"
        AuthorizedKeysFile "{tmp_path / "user.pub"}"
        AuthenticationMethods publickey
        PidFile none
        PermitUserRC no
        StrictModes no
        UsePAM no
        """
    )
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "ssh_config").write_text(
        f"""
        Port {port}
        User {getpass.getuser()}
        IdentityFile "{tmp_path / "user"}"
        IdentitiesOnly yes
        IdentityAgent none
        UserKnownHostsFile "{tmp_path / "known"}"
        BatchMode yes
        """
    )

    def connect(command):
        passed = [f"{name}={os.environ[name]}" for name in PASSED if name in os.environ]
        # The shell's id becomes the command's, for the test to see it end.
        noted = ["sh", "-c", 'echo $$ > "$0"; exec "$@"', tmp_path / "remote.pid"]
        remote = [*noted, "env", "LANG=C.UTF-8", "TERM=xterm-256color", *passed, *command]
        client = ["ssh", "-F", tmp_path / "ssh_config"]
        if sshd_can_give_a_pty():
            client += ["-tt"]
        else:  # as in some containers; the session then makes its own
            client = ["sh", "-c", 'stty raw -echo; exec "$@"', "sh", *client, "-T"]
            remote = [sys.executable, "-c", ON_A_PTY, *remote]
        return Terminal([*client, "127.0.0.1", shlex.join(map(str, remote))])

    log = tmp_path / "sshd.log"
    log.touch()
    with subprocess.Popen([sshd, "-D", "-f", tmp_path / "sshd_config", "-E", log]) as server:
        try:
            while "Server listening" not in log.read_text():
                assert server.poll() is None, log.read_text()
                time.sleep(0.02)
            yield connect
        finally:
            server.terminate()
