"""An origin is allowed only if it is the whole of the server's own, or of one that the operator named."""

import pytest

from support.serving import OUTPUTS


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://tool.test", 200),
        ("http://tool.test.other.test", 403),
        ("http://tool.test:8080", 403),
        ("http://tool.te", 403),
        ("https://tool.test", 403),
        ("http://mt.test", 200),
        ("http://mt.test.other.test", 403),
        ("http://mt.test:8080", 403),
        ("http://mt.te", 403),
        ("http://not-mt.test", 403),
    ],
)
def test_an_origin_must_match_whole(guarded, origin, status):
    headers = {"Authorization": "Bearer sesame", "Host": "mt.test", "Origin": origin}
    reply = guarded.call("/v1/combine", {"outputs": OUTPUTS}, **headers)
    assert reply.status == status
    assert ("Access-Control-Allow-Origin" in reply.headers) == (origin == "http://tool.test")
