"""A shop's image host on loopback, for tests and benchmarks."""

import io
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from PIL import Image


@cache
def _photo():
    """800 × 800 and about as large as a shop's: soft shapes under some grain."""
    chance = np.random.default_rng(0)
    shapes = Image.fromarray(chance.integers(256, size=(6, 6, 3), dtype=np.uint8)).resize((800, 800))
    pixels = np.clip(np.asarray(shapes) + chance.normal(0, 5, (800, 800, 3)), 0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        if "slow" in self.path:
            self.server.closing.wait()
        elif "broken" in self.path:
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Type", "image/jpeg")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(_photo())

    def log_message(self, *_):
        pass


@contextmanager
def image_host():
    """It has a `url`, and `requests` of paths and headers. A path with `slow` never answers, and `broken` is 404."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
