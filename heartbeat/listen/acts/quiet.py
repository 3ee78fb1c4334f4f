"""Going quiet, and coming back."""

from heartbeat.core.clock import DAY, FOREVER
from heartbeat.language.acts import AskForQuiet, GoodNight, Resume
from heartbeat.language.text import estimate_tokens
from heartbeat.listen.acts.heard import Heard, Understood, carry_out
from heartbeat.policy.state import Pause, Quiet, is_latest
from heartbeat.policy.wishes import Wishes


@carry_out.register
def _ask_for_quiet(act: AskForQuiet, heard: Heard) -> Understood | None:
    if not (quiet := _quiet_before(heard)):
        return None
    at, until = heard.turn.at, act.until
    quiet = quiet.busy(until, act.starts_at) if act.is_busy and until else quiet.asked(at, until)
    heard.home.ledger.save(quiet)
    end = until or quiet.until
    reason = "pause" if act.is_busy else "leave_alone"
    heard.journal.event("heard", reason, "for good" if end == FOREVER else "", end)
    fields = {"until": heard.tick.iso(end)}
    if act.starts_at:
        reply = heard.say("quiet_later", start=heard.bare(act.starts_at), when=heard.bare(end))
        return Understood("quiet", fields | {"from": heard.tick.iso(act.starts_at)}, reply)
    longest = max(end, quiet.until, quiet.busy_end(at))  # A meeting does not cut a holiday short.
    if longest == FOREVER or not until:
        reply = heard.say("quiet_for_good" if longest == FOREVER else "quiet_for_now")
    else:
        reply = heard.say("quiet", when=heard.bare(longest))
    return Understood("quiet", fields, reply)


@carry_out.register
def _resume(act: Resume, heard: Heard) -> Understood | None:
    ledger, turn = heard.home.ledger, heard.turn
    if not (quiet := _quiet_before(heard)):
        return None
    if act.is_back and quiet.busy_end(turn.at) <= turn.at:
        return None
    if act.was_kidding:
        asked_at = quiet.asked_at or quiet.good_night_at
        # Days later, "just kidding" in a longer message is about something else.
        if not asked_at or (turn.at - asked_at >= DAY and estimate_tokens(turn.text) > 8):
            return None
    ledger.save(quiet.back(turn.at) if act.is_back else Quiet())
    if act.at_any_hour:
        ledger.change(Wishes, lambda wishes: wishes._replace(closed_hours=Wishes().closed_hours))
    if act.at_usual_pace:
        ledger.change(Wishes, lambda wishes: wishes._replace(pace=Wishes().pace))
    heard.journal.event("heard", "welcome_back")
    is_paused = ledger.state(Pause).stands(heard.tick.now)
    return Understood("resume", reply=heard.say("still_paused" if is_paused else "resume"))


@carry_out.register
def _good_night(act: GoodNight, heard: Heard) -> None:
    if quiet := _quiet_before(heard):
        heard.home.ledger.save(quiet._replace(good_night_at=heard.turn.at))


def _quiet_before(heard: Heard) -> Quiet | None:
    """None if they have asked for quiet since these words."""
    quiet = heard.home.ledger.state(Quiet)
    return quiet if is_latest(heard.turn.at, quiet.asked_at, heard.tick.now) else None
