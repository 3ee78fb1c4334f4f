"""The test message, and the three proofs that it was delivered unprompted. It uses no budget."""

import os
from datetime import timedelta

from heartbeat.core.clock import within
from heartbeat.core.remarks import Remark
from heartbeat.core.values import Delivery, Letter
from heartbeat.language.phrases import wording
from heartbeat.listen.listening import listen
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.policy.state import ChannelHealth
from heartbeat.setup.findings import Finding
from heartbeat.steps.run import Run
from heartbeat.store import words


def send_test(run: Run) -> list[Remark]:
    home, channel = run.home, run.home.settings.channel.type
    if not home.settings.enabled:
        return [Finding.TEST_WHILE_OFF()]
    if not home.keeps:
        return [Finding.TEST_WHILE_DRY()]
    letter = Letter(os.urandom(6).hex(), wording(home.settings.language, "test_message"))
    receipt = run.outside.deliver(home, run.tick, letter)
    name = receipt.platform_id
    run.journal.event("test", receipt.status, receipt.detail, channel=channel, message_id=name)
    if receipt.status is not Delivery.DELIVERED:
        error = ": ".join(filter(None, (receipt.status, receipt.detail, receipt.quoted)))
        return [Finding.NOT_DELIVERED(error=error)]
    home.ledger.change(ChannelHealth, ChannelHealth.mended)
    return [
        Finding.DELIVERED(channel=channel),
        Finding.MESSAGE_ID(id=name) if name else Finding.NO_MESSAGE_ID(channel=channel),
        _no_inbound(run),
    ]


def _no_inbound(run: Run) -> Remark:
    """Some platforms let a bot reply but not speak first, so a test after words proves less."""
    now, window = run.tick.now, timedelta(seconds=ANSWER_WINDOW)
    if listen(run.home, run.tick, run.journal):
        return Finding.INBOUND_UNREAD()
    heard = words.last_heard(run.home.ledger, now)
    if heard and within(heard, ANSWER_WINDOW, now):
        return Finding.RECENT_INBOUND(ago=timedelta(seconds=now - heard), window=window)
    if not heard and not run.home.settings.sources:
        return Finding.INBOUND_UNKNOWN()
    return Finding.NO_INBOUND(window=window)
