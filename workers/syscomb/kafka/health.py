"""The HTTP endpoints of a long-running process: /metrics, /healthz and /readyz."""

import socket
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from prometheus_client import CollectorRegistry
from prometheus_client.exposition import choose_encoder

from syscomb.core.errors import SyscombError


def serve_health(
    registry: CollectorRegistry, host: str, port: int, *, is_ready: Callable[[], bool], is_live: Callable[[], bool]
) -> ThreadingHTTPServer:
    """Serve from a background thread. Port 0 picks a free one, which the server's `server_port` then holds."""
    probes = {"/healthz": is_live, "/readyz": is_ready}

    class Handler(BaseHTTPRequestHandler):
        timeout = 10  # seconds; a silent peer must not keep its thread

        def do_GET(self) -> None:
            path = urlsplit(self.path).path
            if path == "/metrics":
                encode, content_type = choose_encoder(self.headers.get("Accept", ""))
                self._answer(HTTPStatus.OK, encode(registry), content_type)
            elif path in probes:
                status = HTTPStatus.OK if probes[path]() else HTTPStatus.SERVICE_UNAVAILABLE
                self._answer(status, f"{status.phrase}\n".encode())
            else:
                self._answer(HTTPStatus.NOT_FOUND, b"Try /metrics, /healthz or /readyz\n")

        def _answer(self, status: HTTPStatus, body: bytes, content_type: str = "text/plain") -> None:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Scrapes and probes would drown the log."""

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    try:
        server = Server((host.strip("[]"), port), Handler)
    except OSError as error:
        raise SyscombError(
            f"cannot serve metrics on {host}:{port} ({error.strerror}); choose another --metrics-port or --metrics-host"
        ) from None
    threading.Thread(target=server.serve_forever, args=[2], name="health", daemon=True).start()
    return server
