"""A proxy on loopback through which Firefox and WebKit reach the tests' servers, and nothing else.

WebDriver cannot watch or cut a page's requests, or add a script to it, so that is done here too.
"""

import fnmatch
import http.client
import json
import select
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

_CRASH_PATH = "/crash-report"
_REPORT_CRASHES = f"""
addEventListener("error", (event) => navigator.sendBeacon("{_CRASH_PATH}", event.message));
addEventListener("unhandledrejection", (event) => navigator.sendBeacon("{_CRASH_PATH}", `${{event.reason}}`));
"""
_HOP_HEADERS = {"connection", "proxy-connection", "keep-alive", "transfer-encoding", "content-length"}


@dataclass
class Request:
    url: str
    method: str
    headers: dict
    body: bytes

    @property
    def post_data_json(self):
        return json.loads(self.body)


class Route:
    """What a test's handler does with a request, under Playwright's names. One that it leaves alone hangs."""

    def __init__(self, request):
        self.request, self.is_passed_on, self.reply, self.decided = request, False, None, threading.Event()

    def abort(self):
        self.decided.set()

    def continue_(self):
        self.is_passed_on = True
        self.decided.set()

    def fulfill(self, status=200, content_type="text/plain", body=b""):
        self.reply = (
            status,
            [("content-type", content_type)],
            body.encode() if isinstance(body, str) else body,
        )
        self.decided.set()


class Network(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.is_offline, self.routes, self.scripts = False, {}, [_REPORT_CRASHES]
        self.listeners = {"request": [], "pageerror": []}
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def tell(self, event, value):
        for listener in self.listeners[event]:
            listener(value)

    def port_for(self, address):
        """The port on loopback that stands for this host and port, or None. The tests' servers have high ports."""
        is_ours = address.hostname == "127.0.0.1" or address.hostname.endswith(".test")
        return address.port if is_ours and (address.port or 0) > 1024 and not self.is_offline else None

    def reply_to(self, request):
        """The status, the headers and the body, or None to cut the connection."""
        address = urlsplit(request.url)
        if address.path == _CRASH_PATH:
            self.tell("pageerror", request.body.decode())
            return 204, [], b""
        self.tell("request", request)
        for pattern, handler in list(self.routes.items()):
            if fnmatch.fnmatchcase(request.url, pattern):
                handler(route := Route(request))
                route.decided.wait()
                if not route.is_passed_on:
                    return route.reply
        port = self.port_for(address)
        return port and self._pass_on(request, port, request.url.partition(address.netloc)[2])

    def _pass_on(self, request, port, path):
        left_out = _HOP_HEADERS | {"accept-encoding"}
        headers = {name: value for name, value in request.headers.items() if name not in left_out}
        connection = http.client.HTTPConnection("127.0.0.1", port)
        try:
            connection.request(request.method, path, request.body, headers)
            response = connection.getresponse()
            body = response.read()
        finally:
            connection.close()
        if response.getheader("content-type", "").startswith("text/html"):
            scripts = "".join(f"<script>{script}</script>" for script in self.scripts)
            body = body.replace(b"<head>", f'<head><meta charset="utf-8">{scripts}'.encode(), 1)
        return response.status, response.getheaders(), body


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(OSError, http.client.HTTPException):  # The browser sees the connection end.
            super().handle()

    def do_GET(self):
        if "upgrade" in self.headers:  # WebKit's way to open a WebSocket.
            address = urlsplit(self.path)
            headers = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
            return self._tunnel(address, to_server=f"GET {address.path} HTTP/1.1\r\n{headers}\r\n".encode())
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        if reply := self.server.reply_to(Request(self.path, self.command, headers, body)):
            status, headers, body = reply
            self.send_response_only(status)
            for name, value in headers:
                if name.lower() not in _HOP_HEADERS:
                    self.send_header(name, value)
            self.send_header("content-length", len(body))
            self.end_headers()
            self.wfile.write(body)
        return None

    do_POST = do_PUT = do_GET

    def do_CONNECT(self):
        self._tunnel(urlsplit(f"//{self.path}"), to_browser=b"HTTP/1.1 200 OK\r\n\r\n")

    def _tunnel(self, address, to_server=b"", to_browser=b""):
        if not (port := self.server.port_for(address)):
            return
        with socket.create_connection(("127.0.0.1", port)) as server:
            server.sendall(to_server)
            self.connection.sendall(to_browser)
            other_end = {server: self.connection, self.connection: server}
            while True:
                for end in select.select(list(other_end), [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    other_end[end].sendall(data)

    def log_message(self, *_):
        pass
