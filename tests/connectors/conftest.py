from contextlib import closing

import pytest
from tenacity import wait_none

from syscomb import Options, Segment
from syscomb.connectors.engines_file import open_engines
from syscomb.core.profile import Profile
from syscomb.pipeline.engine_client import EngineClient
from syscomb.remote import service_queue


class OneEngine:
    def __init__(self, client):
        self.client = client

    def start(self, *texts, deadline=None, **options):
        request_options = Options(**{"target_lang": "de", **options})
        return self.client.ask([Segment({}, text, None, request_options) for text in texts], deadline)

    def __call__(self, *texts, **options):
        """For each text, its translation or the engine's error."""
        return [
            each.errors.get("it") or each.segment.outputs["it"] for each in self.start(*texts, **options).result(60)
        ]

    @property
    def usage(self):
        return self.client.usage["it"]


@pytest.fixture
def engine(stack, monkeypatch):
    """Opens one engine from its settings. It retries without back-off."""
    monkeypatch.setattr(service_queue, "BACK_OFF", wait_none())
    return lambda table, cache=None: OneEngine(
        stack.enter_context(closing(EngineClient(open_engines({"it": table}), Profile(), cache)))
    )
