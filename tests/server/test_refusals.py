"""Bad input, limits, overload, keys and other origins."""

import gzip
import json
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from support.cluster import wait_until
from support.serving import OUTPUTS, plain_environment
from syscomb.server import refusals

FORM = {"Content_Type": "application/x-www-form-urlencoded"}
GERMAN = {"options": {"target_lang": "de"}}
SPENDING = {
    "/v1/combine": {"outputs": OUTPUTS},
    "/v1/translate": {"text": "tide", "options": {"target_lang": "es"}},
    "/v1/explain": {"source": "tide", "options": {"target_lang": "es"}},
    "/translate": {"q": "tide", "source": "en", "target": "es"},
    "/v2/translate": {"text": ["tide"], "target_lang": "ES"},
}


@pytest.fixture
def unspent(services):
    before = [len(service.calls) for service in services.values()]
    yield
    assert [len(service.calls) for service in services.values()] == before


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/v1/combine", b"{", 400, "Invalid JSON"),
        ("/v1/combine", b"[" * 100_000, 400, "Invalid JSON"),
        ("/v1/combine", b'{"outputs": {"a": "\xe9"}}', 400, "Invalid JSON"),
        ("/v1/combine", {"outputs": {"a": "\ud83c"}}, 400, "Invalid JSON"),
        ("/v1/combine", {"source": "x"}, 400, "outputs: Field required"),
        ("/v1/combine", [{"outputs": {}}, {"outputs": {"a": 3}}], 400, "1.outputs.a: "),
        ("/v1/combine", {"outputs": {}, "options": {"url": "x"}}, 400, "no option 'url'"),
        ("/v1/combine", {"outputs": {}, "protect": ["a+"]}, 403, "--allow-protect"),
        ("/v1/combine", {"outputs": {"a": "x" * 600_000}}, 413, "limit of 512"),
        ("/v1/combine", [{"outputs": {}}] * 1001, 413, "1000 texts"),
        ("/v1/translate", {"text": "x"}, 400, "target_lang"),
        ("/v1/translate", {"text": "x", "options": {"target_lang": "German"}}, 400, "language tag"),
        ("/v1/translate", {"text": "x", "deadline": 1e9, **GERMAN}, 400, "deadline"),
        ("/v1/translate", {"text": "x", "options": {"target_lang": "de", "protect": ["a"]}}, 403, "--allow-protect"),
        ("/v1/translate", {"text": ["x"] * 1001, **GERMAN}, 413, "1000 texts"),
        ("/v1/translate", {"text": ["x" * 200] * 501, **GERMAN}, 413, "100200 characters"),
        ("/v1/translate", {"text": ["x"] * 999, "options": {"context": "x" * 9999}}, 413, "glossary and context"),
        ("/translate", {"q": "x"}, 400, "target: Field required"),
        ("/translate", b"[]", 400, "JSON object"),
        ("/v2/translate", {"text": [1], "target_lang": "DE"}, 400, "text"),
        ("/v1/none", {}, 404, "openapi.json"),
        ("/v1/combine", None, 405, "Not Allowed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_its_cause(server, unspent, path, body, status, cause):
    reply = server.call(path, body)
    assert reply.status == status and cause in reply.body["message" if "v2" in path else "error"]


def test_forms_and_encodings_have_limits_too(server, unspent):
    assert "UTF-8" in server.call("/translate", b"q=gr%F6%DFe&target=en", **FORM).body["error"]
    assert server.call("/translate", b"target=de" + b"&q=x" * 1001, **FORM).status == 413
    multipart = {"Content_Type": "multipart/form-data; boundary=b"}
    assert server.call("/translate", b"--b\r\n\r\n" * 5000, **multipart).status == 413
    nested = b"--b\r\n" + b"Content-Type: multipart/mixed\r\n\r\n" * 5000 + b"--b--"
    assert "nested" in server.call("/translate", nested, **multipart).body["error"]
    assert server.call("/v1/combine", gzip.compress(b" " * 10**7), Content_Encoding="gzip").status == 415
    assert server.call("/v1/combine", (b" " * 2**16 for _ in range(33))).status == 413  # in chunks, of no stated length


def begin(server, stack, length, sent=b"", path="/v1/combine"):
    connection = stack.enter_context(closing(server.connect()))
    connection.request("POST", path, sent, {"Content-Length": str(length)})
    return connection


def test_a_body_that_is_announced_as_too_large_is_not_waited_for(server, stack):
    assert begin(server, stack, 10**12).getresponse().status == 413


def test_bodies_that_fill_the_servers_room_get_503_until_their_clients_leave(server):
    large = json.dumps({"outputs": {}}).encode() + b" " * 2**20
    with ExitStack() as stack:
        for _ in range(refusals.MAX_BYTES_IN_FLIGHT // refusals.MAX_BODY_BYTES):
            begin(server, stack, refusals.MAX_BODY_BYTES, b" " * (refusals.MAX_BODY_BYTES - 1))
        wait_until(lambda: server.metric("syscomb_http_held_bytes") > refusals.MAX_BYTES_IN_FLIGHT - 100, "the bodies")
        assert server.call("/v1/combine", large).status == 503
    wait_until(lambda: server.call("/v1/combine", large).status == 200, "the recovery", 20)


def test_answers_that_nobody_reads_fill_the_room_too(server):
    body = json.dumps([{"outputs": {"e" * 200: "a " * 500}}] * 300).encode()  # each word names its engine
    with ExitStack() as stack:
        begin(server, stack, len(body), body)
        wait_until(lambda: server.metric("syscomb_http_held_bytes") > refusals.MAX_BYTES_IN_FLIGHT, "the answer")
        assert server.call("/v1/combine", {"outputs": {}}).status == 503
    wait_until(lambda: server.call("/v1/combine", {"outputs": {}}).status == 200, "the recovery", 20)


def test_too_many_texts_in_flight_get_503_until_their_clients_leave(server):
    body = json.dumps({"text": ["slow alder"] * refusals.MAX_TEXTS, "deadline": 100, **GERMAN}).encode()
    with ExitStack() as stack:
        for _ in range(refusals.MAX_TEXTS_IN_FLIGHT // refusals.MAX_TEXTS):
            begin(server, stack, len(body), body, "/v1/translate")
        wait_until(lambda: server.metric("syscomb_http_in_flight") == refusals.MAX_TEXTS_IN_FLIGHT, "the requests", 20)
        reply = server.call("/v1/combine", {"outputs": {}})
        assert (reply.status, reply.headers["Retry-After"], server.call("/healthz").status) == (503, "1", 200)
    wait_until(lambda: server.call("/v1/combine", {"outputs": {}}).status == 200, "the recovery", 20)


@pytest.mark.parametrize("path", SPENDING)
def test_every_route_that_combines_needs_the_key(guarded, unspent, path):
    status = 401 if path.startswith("/v1") else 403
    assert guarded.call(path, SPENDING[path]).status == status
    for wrong in "sesam", "sésame", 1:
        body = SPENDING[path] | {"api_key": wrong, "auth_key": wrong}
        assert guarded.call(path, body, Authorization=f"Bearer {wrong}").status == status
    assert "sesam" not in guarded.log


@pytest.mark.parametrize("path", SPENDING)
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://evil.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "evil.test", "Origin": "http://evil.test"},
        {"Host": "127.0.0.1.evil.test"},
        {"Host": "[bad"},
    ],
)
def test_a_page_from_elsewhere_spends_nothing(server, unspent, path, headers):
    reply = server.call(path, SPENDING[path], **headers)
    assert reply.status == 403 and "Access-Control-Allow-Origin" not in reply.headers


def test_the_operator_may_allow_a_host_an_origin_and_patterns(guarded):
    def combine(body=SPENDING["/v1/combine"], **headers):
        return guarded.call("/v1/combine", body, Authorization="Bearer sesame", **headers)

    for host in "mt.test", "localhost:8000", "[::1]:8000":
        assert combine(Host=host, Origin=f"https://{host}").status == 200
    preflight = guarded.call("/v1/combine", method="OPTIONS", Origin="http://tool.test")
    for reply in preflight, combine(Origin="http://tool.test"):
        assert reply.status < 300 and reply.headers["Access-Control-Allow-Origin"] == "http://tool.test"
    words = combine({"outputs": {"a": "Pier ab cd"}, "protect": ["ab cd"]}).body["words"]
    assert [word["text"] for word in words] == ["Pier", "ab cd"]
    assert combine({"outputs": {}, "protect": ["("]}).status == 400


def test_without_a_key_it_listens_on_loopback_only():
    command = [sys.executable, "-m", "syscomb", "serve", "--host", "0.0.0.0", "--port", "0"]
    done = subprocess.run(command, env=plain_environment(), capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "set SYSCOMB_API_KEY" in done.stderr
