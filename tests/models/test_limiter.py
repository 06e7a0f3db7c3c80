import asyncio
import time

from sea_tui.models.limiter import Limiter, backoff


async def test_waiting_calls_go_lowest_priority_first():
    limiter, order = Limiter(1), []

    async def call(priority):
        async with limiter.slot(priority):
            order.append(priority)
            await asyncio.sleep(0)

    await asyncio.gather(*map(call, (5, 3, 1, 2)))
    assert order == [5, 1, 2, 3]


async def test_one_burst_of_refusals_halves_the_limit_once_and_success_restores_it():
    limiter = Limiter(16)
    for _ in range(10):
        limiter.overloaded(60)
    assert limiter.limit == 8
    for _ in range(500):
        limiter.succeeded()
    assert limiter.limit == 16


async def test_no_call_starts_during_the_wait():
    limiter, began = Limiter(4), time.monotonic()
    limiter.overloaded(0.05)
    async with limiter.slot():
        assert time.monotonic() - began >= 0.05


async def test_a_cancelled_call_leaves_its_slot_free():
    limiter = Limiter(1)

    async def call():
        async with limiter.slot():
            return "done"

    async with limiter.slot():
        waiting, admitted, last = (asyncio.create_task(call()) for _ in range(3))
        await asyncio.sleep(0)
        waiting.cancel()
    admitted.cancel()
    assert await asyncio.wait_for(last, 30) == "done"


def test_backoff_grows_to_a_bound_and_never_undercuts_retry_after():
    assert backoff(0) < backoff(2) < backoff(4) < backoff(5000) <= 30
    assert 90 <= backoff(0, 90) < 91
