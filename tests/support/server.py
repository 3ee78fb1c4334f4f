"""A loopback HTTP server that records what it gets and answers as a test says."""

import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

HANG, DROP, DRIP = object(), object(), object()
"""Answers: read the request and then say nothing, hang up, or send a byte now and then for ever."""


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: dict  # lower-case names
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Answer(NamedTuple):
    body: object = ""  # bytes, text, or anything else as JSON
    status: int = 200
    headers: dict | None = None


class Server(ThreadingHTTPServer):
    """`answer` is an Answer, a bare body, HANG, DROP, DRIP, or a function from a Request to one of those."""

    request_queue_size = 128

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        address, length = urlsplit(self.path), int(self.headers.get("content-length", 0))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, address.path, dict(parse_qsl(address.query)), headers, self.rfile.read(length))
        if len(request.body) < length:
            return
        self.server.requests.append(request)
        answer = self.server.answer(request) if callable(self.server.answer) else self.server.answer
        with suppress(ConnectionError):
            if answer is HANG:
                self.server.stopping.wait()
            elif answer is DRIP:
                self._drip()
            elif answer is not DROP:
                self._reply(answer if isinstance(answer, Answer) else Answer(answer))

    do_GET = do_PUT = do_HEAD = do_POST

    def _reply(self, answer):
        is_json = not isinstance(answer.body, str | bytes)
        body = json.dumps(answer.body) if is_json else answer.body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(answer.status)
        given = {"Content-Type": "application/json"} if is_json else {}
        for name, value in (given | {"Content-Length": len(body)} | (answer.headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _drip(self):
        self.send_response(200)
        self.end_headers()
        while not self.server.stopping.wait(0.05):
            self.wfile.write(b"\n")

    def log_message(self, *_):
        pass


def completion(text, finish="stop", **message):
    """What an OpenAI-compatible endpoint answers."""
    return {"choices": [{"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}]}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
