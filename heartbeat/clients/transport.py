"""The exchange behind `http.request`, on httpx."""

import ssl
import threading
import zlib
from concurrent.futures import Future
from contextlib import closing
from functools import cache
from http.cookiejar import DefaultCookiePolicy
from typing import Any

import httpx
from socksio import SOCKSError

from heartbeat.clients.http import Reply
from heartbeat.clients.proxies import proxy_for
from heartbeat.clients.trouble import NoAnswer, NotSent

MOST_REDIRECTS = 10
_WRAPPED, _BARE = zlib.MAX_WBITS | 32, -zlib.MAX_WBITS
_making_client = threading.Lock()


def exchange(method: str, url: str, timeout: float, limit: int, parts: dict[str, Any]) -> Reply:
    try:
        # Connecting gives up first, so that an unreachable host is "never sent".
        prepared = _client(httpx.URL(url)).build_request(
            method, url, timeout=httpx.Timeout(timeout, connect=timeout * 0.6), **parts
        )
    except httpx.InvalidURL, ValueError:
        raise NotSent(
            "the address or a header has a character that is not allowed; check the settings"
        ) from None
    host, answer = prepared.url.host, Future[Reply]()
    # httpx's timeouts apply to each read, so a server that drips bytes would hold it for ever.
    threading.Thread(target=_perform, args=(prepared, limit, answer), daemon=True).start()
    try:
        return answer.result(timeout)
    except (
        httpx.ConnectError,
        httpx.ConnectTimeout,
        httpx.ProxyError,
        httpx.UnsupportedProtocol,
        SOCKSError,
    ) as error:
        raise NotSent(
            f"could not connect to {_route(prepared.url)} ({error or 'timed out'})"
        ) from None
    except httpx.LocalProtocolError:
        raise NotSent("a header has a character that is not allowed; check the settings") from None
    except TimeoutError, httpx.TimeoutException:
        answer.cancel()
        raise NoAnswer(f"{host} did not answer in {timeout:.0f} s") from None
    except httpx.HTTPError as error:
        raise NoAnswer(f"the exchange with {host} broke off ({type(error).__name__})") from None


def _client(url: httpx.URL) -> httpx.Client:
    proxy = proxy_for(url.scheme, url.host)
    with _making_client:
        try:
            return _shared_client(proxy.url if proxy else None, url.scheme == "https")
        except OSError as error:
            cause = error.strerror or type(error).__name__
            raise NotSent(f"SSL_CERT_FILE or SSL_CERT_DIR cannot be used ({cause})") from None
        except ValueError, httpx.InvalidURL:
            fix = "write it like http://127.0.0.1:7890 or socks5://127.0.0.1:1080"
            raise NotSent(f"{proxy and proxy.variable} is not a proxy's address; {fix}") from None


@cache
def _shared_client(proxy: str | None, is_secure: bool) -> httpx.Client:
    # No kept connections: a stale one fails in a way that cannot be told from a lost answer.
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    client = httpx.Client(
        trust_env=False,
        proxy=proxy,
        # Loading the authorities is slow, and plain HTTP needs none.
        verify=httpx.create_ssl_context() if is_secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        limits=limits,
        headers={"User-Agent": "heartbeat-agent", "Accept-Encoding": "gzip"},
    )
    # Nor cookies, which a sweep would carry from one person's request to the next.
    client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
    return client


def _route(url: httpx.URL) -> str:
    proxy = proxy_for(url.scheme, url.host)
    return f"{url.host} through the proxy in {proxy.variable}" if proxy else url.host


def _perform(prepared: httpx.Request, limit: int, answer: Future[Reply]) -> None:
    # Only a request without credentials follows redirects: a feed may move, a recipient may not.
    follow = prepared.method == "GET" and not {"authorization", "x-subscription-token"} & set(
        prepared.headers
    )
    cookies = httpx.Cookies()  # Some sites redirect to set one.
    try:
        # httpx would read a redirect's body, and inflate any body, with no limit.
        for _ in range(MOST_REDIRECTS + 1):
            with closing(_client(prepared.url).send(prepared, stream=True)) as response:
                if not (follow and response.next_request):
                    body, tokens = (
                        _body(response, limit, answer),
                        prepared.headers.get("authorization", "").split()[1:],
                    )
                    status, url = response.status_code, str(prepared.url)
                    answer.set_result(Reply(status, response.headers, body, tokens, url))
                    return
                prepared = response.next_request
                cookies.extract_cookies(response)
                cookies.set_cookie_header(prepared)
        raise NoAnswer(f"{prepared.url.host} keeps redirecting")
    except Exception as error:
        if not answer.cancelled():
            answer.set_exception(error)


def _body(response: httpx.Response, limit: int, answer: Future[Reply]) -> bytes:
    body, length = bytearray(), response.headers.get("content-length", "")
    announced = int(length) if length.isdecimal() else 0
    packing = response.headers.get("content-encoding", "").lower()
    is_packed, unpacker = packing in ("gzip", "x-gzip", "deflate"), zlib.decompressobj(_WRAPPED)
    for number, chunk in enumerate(response.iter_raw() if announced <= limit else ()):
        if not number and packing == "deflate" and chunk[0] & 0x0F != zlib.DEFLATED:
            unpacker = zlib.decompressobj(_BARE)  # Some servers leave zlib's header out.
        try:
            body += unpacker.decompress(chunk, limit + 1) if is_packed else chunk
        except zlib.error:
            raise NoAnswer(f"{response.url.host} answered with broken gzip") from None
        if len(body) > limit or unpacker.unused_data or answer.cancelled():
            break
    if max(announced, len(body)) > limit:
        raise NoAnswer(f"{response.url.host} answered with over {limit:,} bytes")
    return bytes(body)
