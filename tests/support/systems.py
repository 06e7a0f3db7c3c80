"""Testees of every other kind, each in front of an `Endpoint`, which keeps the ledger.

with Endpoint(key=KEY) as server:
    table = table_of("command", server, folder)   # or any of KINDS

Each passes its prompt on to the endpoint, so the endpoint's script, faults, latency and ledger
hold for it: a spoilt response becomes an exception, a failing exit, a wrong type or a hang.
"""

import sys
from pathlib import Path

KINDS = ("rest", "command", "python", "plug-in")
PRICE = 0.004  # a call; more than the endpoint bills for any asking

# It needs only the standard library, so that as a command it starts at once.
_RELAY = """
import json, os, sys, urllib.request

def ask(prompt):
    body = {{"model": "scripted", "messages": [{{"role": "user", "content": prompt}}]}}
    headers = {{"Authorization": "Bearer " + os.environ.get({variable!r}, "")}}
    request = urllib.request.Request({url!r}, json.dumps(body).encode(), headers)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({{}}))
    with opener.open(request) as response:
        choice = json.loads(response.read(3_000_000))["choices"][0]
    if choice["finish_reason"] != "stop":
        raise RuntimeError(choice["finish_reason"])
    return choice["message"]["content"]

def provider(name, options):
    import sea_tui
    return sea_tui.Plugin(ask, {url!r})

if __name__ == "__main__":
    sys.stdout.write(ask(sys.stdin.buffer.read().decode()))
"""


def install_plugin(folder, source, prefix="acme", package="acme_sea"):
    """A package as pip would leave it. It is installed once `folder` is on the path."""
    info = Path(folder) / f"{package}-1.0.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[sea_tui.providers]\n{prefix} = {package}:provider\n")
    (info.parent / f"{package}.py").write_text(source)


def table_of(kind, server, folder, variable="TRIAL_KEY"):
    """A `[testee]` table. For "plug-in", put `folder` on the engine's `sys.path` too."""
    url, table = f"{server.url}/chat/completions", {"price_per_call": PRICE}
    relay = _RELAY.format(url=url, variable=variable)
    if kind == "rest":
        return table | {
            "model": "rest:relay",
            "url": url,
            "body": {"model": "scripted", "messages": [{"role": "user", "content": "{prompt}"}]},
            "reply": "choices[?finish_reason == 'stop'] | [0].message.content",
            **({"api_key_env": variable} if server.key else {}),
        }
    if kind == "plug-in":
        install_plugin(folder, relay, "relay", "relay_sea")
        return table | {"model": "relay:scripted"}
    (Path(folder) / "relay.py").write_text(relay)
    table["folder"] = str(folder)
    if kind == "python":
        return table | {"model": "python:relay:ask"}
    return table | {"model": "command:relay", "command": [sys.executable, "-S", "relay.py"]}
