from contextlib import ExitStack, closing

import pytest

from support.services import MockService, write_engines
from support.serving import KINDS, Server, plain_environment, translator_for
from syscomb.core.profile import Engine, Profile, save_profile


@pytest.fixture(scope="session")
def lasting():
    with ExitStack() as stack:
        yield lambda closable: stack.enter_context(closing(closable))


@pytest.fixture(scope="session")
def services(lasting):
    """A text that holds an engine's name, and "slow", keeps that engine for a minute."""

    def delay(engine):
        return lambda texts: 60 * any(engine in text and "slow" in text for text in texts)

    return {name: lasting(MockService(kind, translator_for(name), delay(name))) for name, kind in KINDS.items()}


@pytest.fixture(scope="session")
def engines_file(services, tmp_path_factory):
    tables = {name: service.settings(retries=0) for name, service in services.items()}
    return write_engines(tmp_path_factory.mktemp("server") / "engines.toml", tables)


@pytest.fixture(scope="session")
def server(lasting, engines_file):
    """With the engines, and every default."""
    return lasting(Server(engines_file.parent, "--engines", engines_file))


@pytest.fixture(scope="session")
def guarded(lasting, engines_file):
    """With the key "sesame", two profiles, and every allowance."""
    folder = engines_file.parent
    two = {name: Engine() for name in ("alder", "birch")}
    save_profile(Profile(source_lang="de", target_lang="en"), folder / "de-en.json")
    save_profile(Profile(source_lang="en", target_lang="es", engines=two), folder / "en-es.json")
    flags = f"--profile={folder}/de-en.json", f"--profile=spanish={folder}/en-es.json", "--allow-protect"
    flags += "--allow-host=mt.test", "--allow-origin=http://tool.test/"
    environment = plain_environment(SYSCOMB_API_KEY="sesame")
    return lasting(Server(folder, "--engines", engines_file, *flags, environment=environment))
