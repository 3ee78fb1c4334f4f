"""The test message, and the three proofs that it was delivered unprompted. It uses no budget."""

import os

from heartbeat.channels import dispatch
from heartbeat.core import clock
from heartbeat.core.values import DELIVERED
from heartbeat.language.phrases import wording
from heartbeat.listen.listening import listen
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.setup.doctor import FAIL, OK, WARN, Finding
from heartbeat.steps.channel_health import forget_trouble
from heartbeat.store import words
from heartbeat.store.home import Home


def send_test(home: Home) -> list[Finding]:
    channel = home.settings.channel.type
    if not home.settings.enabled:
        return [Finding("receipt", FAIL, "nothing is sent while it is switched off", "set enabled = true")]
    if home.options.dry_run:
        return [Finding("receipt", WARN, "a dry run sends nothing")]
    receipt = dispatch.deliver(home, os.urandom(6).hex(), wording(home.settings.language, "test_message"))
    home.event("test", receipt.status, receipt.detail, channel=channel, message_id=receipt.platform_id)
    if receipt.status != DELIVERED:
        detail = ": ".join(filter(None, (receipt.status, receipt.detail, receipt.quoted)))
        return [Finding("receipt", FAIL, detail, "mend [channel]")]
    forget_trouble(home)
    return [
        Finding("receipt", OK, f"delivered by {channel}"),
        Finding("message id", OK if receipt.platform_id else WARN, receipt.platform_id or f"{channel} gave none"),
        _no_inbound(home),
    ]


def _no_inbound(home: Home) -> Finding:
    """Some platforms let a bot reply but not speak first, so a test soon after the user's words proves less."""
    window = clock.span_text(ANSWER_WINDOW)
    if listen(home):
        return Finding("no inbound", WARN, "not shown, since a source cannot be read")
    heard = words.last_heard(home.ledger, home.now)
    if heard and clock.within(heard, ANSWER_WINDOW, home.now):
        detail = f"the user wrote {clock.span_text(home.now - heard)} ago, so it may have passed as a reply"
        return Finding("no inbound", WARN, detail, f"test again after {window} of silence")
    if not heard and not home.settings.sources:
        return Finding("no inbound", WARN, "no inbound message is known, but no source is set", "add [[sources]]")
    return Finding("no inbound", OK, f"no inbound message in the last {window}")
