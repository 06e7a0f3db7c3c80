import pytest
from hypothesis import given
from hypothesis import strategies as st

from sea_tui.audit.budget import Ledger, parse_caps
from sea_tui.audit.events import CallReserved, CallSettled
from sea_tui.audit.settings import Caps
from sea_tui.errors import BadInput

STEPS = st.tuples(
    st.sampled_from(["reserve", "reserve", "settle", "crash"]),
    st.sampled_from(["testee", "generator", "checker"]),
    st.floats(0, 1),
)


@given(st.floats(0, 5), st.integers(0, 10), st.lists(STEPS, max_size=80))
def test_no_order_of_calls_and_crashes_overspends(usd, calls, steps):
    caps, ledger, billed = Caps(usd, calls), Ledger.empty(), 0.0
    for step, role, amount in steps:
        if step == "reserve" and ledger.affords(caps, role, amount):
            ledger.reserve(CallReserved(ledger.next_call, role, "ask", amount))
        elif step == "settle" and ledger.open:
            call = list(ledger.open.values())[int(amount * (len(ledger.open) - 1))]
            ledger.settle(CallSettled(call.call, call.usd * amount))
            billed += call.usd * amount
        elif step == "crash":
            billed += sum(call.usd for call in ledger.write_off())
        assert ledger.usd == pytest.approx(billed)
        assert ledger.usd + ledger.reserved_usd <= usd + 1e-12
        assert ledger.testee_calls <= calls


@pytest.mark.parametrize(
    ("text", "caps"),
    [
        ("5usd", Caps(usd=5)),
        ("$0.25", Caps(usd=0.25)),
        (" 1.5 USD", Caps(usd=1.5)),
        ("2000calls", Caps(calls=2000)),
        ("5usd,20calls", Caps(5, 20)),
    ],
)
def test_budgets_are_read(text, caps):
    assert parse_caps(text) == caps


@pytest.mark.parametrize(
    "text", ["5", "", "-1usd", "1.5calls", "nanusd", "1,5usd", "9" * 400 + "usd"]
)
def test_a_doubtful_budget_is_refused(text):
    with pytest.raises(BadInput, match="5usd or 2000calls"):
        parse_caps(text)
