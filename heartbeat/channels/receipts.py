"""Reading an HTTP answer as a receipt."""

from heartbeat.clients.http import Reply
from heartbeat.core.secrets import excerpt, mask
from heartbeat.core.values import Delivery, Receipt

OUTAGES = (401, 404, 407, 429, 501, 503)


def unconfirmed(reply: Reply, code: object = None, said: object = "", fix: str = "") -> Receipt:
    """For an answer that is not the platform's confirmation.

    `code` is its own error code, if it gave one.
    """
    detail = described(reply, code, said, fix)
    # A server that broke, or a proxy that gave up waiting, may have passed the message on first.
    if reply.status >= 500 and reply.status not in (501, 503):
        return Receipt(Delivery.UNKNOWN, detail, server_broke=True)
    if reply.ok and code is None:
        if reply.is_page:
            detail = "a web page answered, not the platform; check base_url and any proxy"
            return Receipt(Delivery.REFUSED, detail, is_outage=True)
        return Receipt(Delivery.UNKNOWN, f"{detail} with no confirmation")
    return Receipt(
        Delivery.REFUSED, detail, retry_after=reply.retry_after, is_outage=reply.status in OUTAGES
    )


def described(reply: Reply, code: object, said: object, fix: str) -> str:
    detail = f"HTTP {reply.status}" + (f", code {str(code)[:20]}" if code is not None else "")
    detail += f": {excerpt(mask(str(said), reply.sent_tokens), 160)}" if said else ""
    detail += f"; {fix}" if fix else "; check the token" if reply.status in (401, 403) else ""
    return detail
