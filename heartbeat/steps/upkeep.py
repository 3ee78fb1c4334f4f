"""What every command does first: finish what a dead chain left, and let things expire."""

from heartbeat.policy.state import ChannelHealth, Upkeep
from heartbeat.steps.run import Run
from heartbeat.store import outbox


def catch_up(run: Run) -> None:
    """Most ticks find nothing to do, and load no code for it."""
    ledger = run.home.ledger
    if outbox.is_busy(ledger):
        from heartbeat.steps.delivery import finish_if_orphaned

        finish_if_orphaned(run)
    if ledger.state(Upkeep).is_due(run.tick.now, str(run.tick.zone)):
        from heartbeat.steps.tidying import tidy

        tidy(run)
    health = ledger.state(ChannelHealth)
    if health.is_troubled and health.fingerprint != run.home.settings.channel.fingerprint:
        ledger.change(ChannelHealth, ChannelHealth.mended)
