"""`sea bench`: one module a benchmark."""

COMMANDS = {
    "replay": "run a search strategy over recorded outcomes",
    "strategies": "audit one model with several strategies, side by side",
    "coverage": "check the control arm's interval on simulated runs",
    "planning": "time the planning of a step late in a long run",
}
