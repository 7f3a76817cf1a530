"""Fixtures for all tests that ask engines."""

from contextlib import ExitStack, closing

import pytest

from support.judges import MockJudge
from support.services import KEY, MockService


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def mock(stack, monkeypatch):
    """Starts a MockService."""
    monkeypatch.setenv("MOCK_KEY", KEY)
    return lambda *arguments, **settings: stack.enter_context(closing(MockService(*arguments, **settings)))


@pytest.fixture
def judge(stack, monkeypatch):
    """Starts a MockJudge."""
    monkeypatch.setenv("MOCK_KEY", KEY)
    return lambda *arguments, **settings: stack.enter_context(closing(MockJudge(*arguments, **settings)))
