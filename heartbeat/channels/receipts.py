"""Reading an HTTP answer as a receipt."""

from heartbeat.core.secrets import excerpt, mask
from heartbeat.core.values import REFUSED, UNKNOWN, Receipt
from heartbeat.outside.http import Reply


def unconfirmed(reply: Reply, code: object = None, said: object = "", fix: str = "") -> Receipt:
    """For an answer that is not the platform's confirmation. `code` is its own error code, if it gave one."""
    detail = f"HTTP {reply.status}" + (f", code {str(code)[:20]}" if code is not None else "")
    detail += f": {excerpt(mask(str(said), reply.sent_tokens), 160)}" if said else ""
    detail += f"; {fix}" if fix else "; check the token" if reply.status in (401, 403) else ""
    # A server that broke, or a proxy that gave up waiting, may have passed the message on first.
    if reply.status >= 500 and reply.status not in (501, 503):
        return Receipt(UNKNOWN, detail)
    if reply.ok and code is None:
        if reply.is_page:
            return Receipt(REFUSED, "a web page answered, not the platform; check base_url and any proxy")
        return Receipt(UNKNOWN, f"{detail} with no confirmation")
    return Receipt(REFUSED, detail, retry_after=reply.retry_after)
