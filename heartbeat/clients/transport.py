"""The exchange behind `http.request`, on httpx."""

import threading
import zlib
from concurrent.futures import Future
from contextlib import closing
from functools import cache
from http.cookiejar import DefaultCookiePolicy
from typing import Any

import httpx

from heartbeat.clients.http import Reply
from heartbeat.clients.trouble import NoAnswer, NotSent

MOST_REDIRECTS = 10
_making_client = threading.Lock()


def exchange(method: str, url: str, timeout: float, limit: int, parts: dict[str, Any]) -> Reply:
    try:
        client = _client(httpx.URL(url).host)
        # Connecting gives up first, so that an unreachable host is "never sent".
        prepared = client.build_request(
            method, url, timeout=httpx.Timeout(timeout, connect=timeout * 0.6), **parts
        )
    except httpx.InvalidURL, ValueError:
        raise NotSent(
            "the address or a header has a character that is not allowed; check the settings"
        ) from None
    host, answer = prepared.url.host, Future[Reply]()
    # httpx's timeouts apply to each read, so a server that drips bytes would hold it for ever.
    threading.Thread(target=_perform, args=(client, prepared, limit, answer), daemon=True).start()
    try:
        return answer.result(timeout)
    except (
        httpx.ConnectError,
        httpx.ConnectTimeout,
        httpx.ProxyError,
        httpx.UnsupportedProtocol,
    ) as error:
        raise NotSent(f"could not connect to {host} ({error or 'timed out'})") from None
    except httpx.LocalProtocolError:
        raise NotSent("a header has a character that is not allowed; check the settings") from None
    except TimeoutError, httpx.TimeoutException:
        answer.cancel()
        raise NoAnswer(f"{host} did not answer in {timeout:.0f} s") from None
    except httpx.HTTPError as error:
        raise NoAnswer(f"the exchange with {host} broke off ({type(error).__name__})") from None


def _client(host: str) -> httpx.Client:
    with _making_client:
        # A proxy in the environment is for the outside; it could not reach this machine.
        is_local = host in ("localhost", "::1") or host.startswith("127.")
        try:
            return _shared_client(use_proxy=not is_local)
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            settings = "the proxy or certificate settings in the environment"
            raise NotSent(f"{settings} cannot be used ({type(error).__name__})") from None


@cache
def _shared_client(use_proxy: bool) -> httpx.Client:
    # No kept connections: a stale one fails in a way that cannot be told from a lost answer.
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    client = httpx.Client(
        trust_env=use_proxy,
        limits=limits,
        headers={"User-Agent": "heartbeat-agent", "Accept-Encoding": "gzip"},
    )
    # Nor cookies, which a sweep would carry from one person's request to the next.
    client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
    return client


def _perform(
    client: httpx.Client, prepared: httpx.Request, limit: int, answer: Future[Reply]
) -> None:
    # Only a request without credentials follows redirects: a feed may move, a recipient may not.
    follow = prepared.method == "GET" and not {"authorization", "x-subscription-token"} & set(
        prepared.headers
    )
    try:
        # httpx would read a redirect's body, and inflate any body, with no limit.
        for _ in range(MOST_REDIRECTS + 1):
            with closing(client.send(prepared, stream=True)) as response:
                if not (follow and response.next_request):
                    body, tokens = (
                        _body(response, limit, answer),
                        prepared.headers.get("authorization", "").split()[1:],
                    )
                    status, url = response.status_code, str(prepared.url)
                    answer.set_result(Reply(status, response.headers, body, tokens, url))
                    return
                prepared = response.next_request
        raise NoAnswer(f"{prepared.url.host} keeps redirecting")
    except Exception as error:
        if not answer.cancelled():
            answer.set_exception(error)


def _body(response: httpx.Response, limit: int, answer: Future[Reply]) -> bytes:
    body, length = bytearray(), response.headers.get("content-length", "")
    announced = int(length) if length.isdecimal() else 0
    is_packed = response.headers.get("content-encoding", "").lower() in (
        "gzip",
        "x-gzip",
        "deflate",
    )
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    for chunk in response.iter_raw() if announced <= limit else ():
        try:
            body += unpacker.decompress(chunk, limit + 1) if is_packed else chunk
        except zlib.error:
            raise NoAnswer(f"{response.url.host} answered with broken gzip") from None
        if len(body) > limit or unpacker.unused_data or answer.cancelled():
            break
    if max(announced, len(body)) > limit:
        raise NoAnswer(f"{response.url.host} answered with over {limit:,} bytes")
    return bytes(body)
