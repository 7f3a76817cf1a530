"""How often a lane fetches, by a clock that the test moves."""

from types import SimpleNamespace

import pytest

from syscomb.kafka.transport import fetch_sizing as pace


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(pace, "time", clock)
    return clock


def waits(clock, batches, cpu_seconds, is_full=False):
    """Before each of so many batches, which are always there to fetch."""
    paced, seconds = pace.FetchSizer(), []
    for _ in range(batches):
        seconds.append(paced.seconds_to_wait())
        clock.now += seconds[-1] + cpu_seconds
        paced.count_batch(cpu_seconds, is_full)
    return seconds


def test_one_requests_records_and_a_backlog_never_wait(clock):
    assert not any(waits(clock, 12, 0.0005)) and not any(waits(clock, 100, 0.001, is_full=True))


@pytest.mark.parametrize(("cpu_seconds", "interval"), [(0.001, 0.012), (0.005, 0.02), (0.03, 0.04), (0.06, 0.06)])
def test_under_load_batches_are_as_far_apart_as_their_cost_warrants(clock, cpu_seconds, interval):
    assert waits(clock, 100, cpu_seconds)[-1] + cpu_seconds == pytest.approx(interval)


def test_a_lane_is_idle_until_its_next_batch(clock):
    paced = pace.FetchSizer()
    clock.now += 3
    assert paced.is_idle()
    paced.count_batch(0, is_full=True)
    assert not paced.is_idle()
