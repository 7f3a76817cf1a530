"""Estimators for `noisy_corpus`, whose sources spell the right words backwards, and a web service that serves one."""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from syscomb.core.profile import Profile, TunedScorer
from syscomb.models.scorers.estimators import UsersEstimator


def quality(source, text):
    """Minus the words that are wrong or lacking."""
    return -len({word[::-1] for word in text.rstrip(".").split()} ^ set(source.split()))


def knowing(segments):
    return [[quality(each["source"], text) for text in each["candidates"]] for each in segments]


def guessing(segments):
    return [[zlib.crc32(text.encode()) % 100 for text in each["candidates"]] for each in segments]


def install(folder):
    """Make both entry points, for a process with the folder on its path."""
    (info := folder / "estimators-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: estimators\nVersion: 1\n")
    points = "".join(f"{name} = support.estimators:{name}\n" for name in ("knowing", "guessing"))
    (info / "entry_points.txt").write_text(f"[syscomb.scorers]\n{points}")


def trusting(name="judge", version=None, margin=100.0, weight=10.0, usual=0.0, doubt=0.0, **fields):
    """A profile that follows the estimator of that name."""
    plate = UsersEstimator(name, version, knowing).plate
    scorer = TunedScorer(
        name=name, fingerprint=plate.fingerprint, weights={"score": weight}, margin=margin, usual=usual, doubt=doubt
    )
    return Profile(scorers=[scorer], **fields)


class MockEstimator(ThreadingHTTPServer):
    """`calls` has each call's segments. Calls wait while `awake` is clear."""

    def __init__(self, estimate=knowing):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.estimate, self.version, self.status, self.calls, self.keys = estimate, None, 200, [], set()
        self.awake = threading.Event()
        self.awake.set()
        self.url = f"http://127.0.0.1:{self.server_port}/rate"
        self.place = f"judge={self.url}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.awake.set()
        self.shutdown()
        self.server_close()

    def rated(self):
        return [(each["source"], text) for call in self.calls for each in call for text in each["candidates"]]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        segments, server = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["segments"], self.server
        server.keys.add(self.headers["Authorization"])
        if segments:
            server.calls.append(segments)
            server.awake.wait()
        status = 422 if any("poison" in (each["source"] or "") for each in segments) else server.status
        body = json.dumps({"scores": server.estimate(segments), "version": server.version}).encode()
        self.send_response(status)
        self.send_header("Location", f"{server.url}/moved")
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.server.calls.append([{"source": "a redirect was followed", "candidates": [""]}])
        self.send_error(404)

    def log_message(self, *_):
        pass
