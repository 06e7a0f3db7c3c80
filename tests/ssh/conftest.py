import getpass
import os
import shlex
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.terminals import Terminal

# A login starts with a fresh environment, so these are passed in the command.
PASSED = ("SEA_HOME", "SEA_CACHE", "HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_OFFLINE")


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
        line = shlex.join(["env", "LANG=C.UTF-8", *passed, *map(str, command)])
        # The shell's own id becomes the command's, for the test to see it end.
        remote = f"echo $$ > {shlex.quote(str(tmp_path / 'remote.pid'))}; exec {line}"
        return Terminal(["ssh", "-tt", "-F", tmp_path / "ssh_config", "127.0.0.1", remote])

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
