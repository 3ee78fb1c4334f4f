"""A month in figures."""

from collections import Counter
from typing import Any

from heartbeat.core import clock
from heartbeat.core.values import Message, Reaction
from heartbeat.insight.history import sent_in
from heartbeat.policy import learned, roulette
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.policy.timing import tabled_probability
from heartbeat.settings.schema import Policy
from heartbeat.steps.chain import is_tick
from heartbeat.steps.odds import recent_answers
from heartbeat.steps.run import Run
from heartbeat.store import topics, words
from heartbeat.store.event_lines import Event
from heartbeat.store.home import Home
from heartbeat.store.sent_lines import SentLine
from heartbeat.subjects.own_text import OwnText
from heartbeat.subjects.topic import leanings

NEGATIVE = (Reaction.DOWN, Reaction.OBJECTED, Reaction.DISMISSED)
LATEST = 8
WEDNESDAY = 2

Sent = list[tuple[SentLine, Message | None]]


def gather(run: Run, month: str) -> dict[str, Any]:
    """In the shape that --json prints."""
    home, situation = run.home, run.scene().situation
    sent, events = sent_in(home, month), home.logs.events(month)
    silences = Counter(one.reason for one in events if one.outcome == "hold" and is_tick(one.step))
    return {
        "month": month,
        "messages": len(sent),
        "tact": _tact(home, situation.at, sent, events),
        "grounded_share": _grounded_share(sent),
        "heat_map": {
            "messages": _by_hour(home, [line for line, _ in sent]),
            "answers": _by_hour(home, [line for line, known in sent if known and known.answered]),
        },
        "curve": _curve(home, situation),
        "topics": _topics(home, situation, sent),
        "silences": dict(silences.most_common()),
        "failures": dict(
            Counter(one.reason for one in events if one.outcome == "failed").most_common()
        ),
        "tokens": _tokens(events),
        "latest": [
            {
                "at": clock.iso(line.at, home.zone),
                "major": line.major,
                "sub": line.sub,
                "text": line.text,
            }
            | {"answered": bool(known and known.answered)}
            for line, known in sent[: -LATEST - 1 : -1]
        ],
    }


def _answers(home: Home, now: float, sent: Sent) -> dict[str, Any]:
    """A message counts toward the rate once it could have been answered, and only if replies were
    being heard.
    """
    heard_since = words.first_heard(home.ledger)
    known = [one for _, one in sent if one]
    settled = sum(one.answered or heard_since <= one.at <= now - ANSWER_WINDOW for one in known)
    answered = sum(one.answered for one in known)
    return {"answered": answered, "answer_rate": round(answered / settled, 3) if settled else None}


def _tact(home: Home, now: float, sent: Sent, events: list[Event]) -> dict[str, Any]:
    known = [one for _, one in sent if one]
    asked_for_quiet = sum(one.outcome == "heard" and one.reason == "leave_alone" for one in events)
    return _answers(home, now, sent) | {
        "negative_reactions": sum(one.reaction in NEGATIVE for one in known) + asked_for_quiet,
        "brought_up_again": len({(one.major, one.sub) for one in known if one.recalled}),
    }


def _grounded_share(sent: Sent) -> float | None:
    """Of the unprompted messages: those that rest on the user's words, a concern or an item."""
    own = [one for _, one in sent if one and not one.rank.is_reply and one.kind != OwnText.kind]
    return round(sum(one.is_grounded for one in own) / len(own), 3) if own else None


def _by_hour(home: Home, lines: list[SentLine]) -> list[list[int]]:
    moments = (clock.local(line.at, home.zone) for line in lines if line.has_time)
    counts = Counter((moment.weekday(), moment.hour) for moment in moments)
    return [[counts[weekday, hour] for hour in range(24)] for weekday in range(7)]


def _curve(home: Home, situation: Situation) -> list[dict[str, Any]]:
    """The default mode's chance in each half hour of an ordinary weekday, as configured and as
    learned by now.
    """
    settings = home.settings
    mode = settings.modes[settings.mode_named("default")]
    factors, points = [1.0] * 48, []
    if settings.timing.policy is Policy.LEARNED and (habits := words.habits(home.ledger)):
        answers = recent_answers(home, situation.at)
        factors = learned.typical_factors(situation, habits, mode, answers, WEDNESDAY)
    for minute, factor in zip(range(0, 1440, 30), factors, strict=True):
        is_active = clock.in_windows(settings.limits.active_hours, WEDNESDAY, minute + 15)
        tabled = tabled_probability(mode, settings.timing, minute) if is_active else 0.0
        chances = {
            "configured": round(min(1, tabled), 3),
            "learned": round(min(1, tabled * factor), 3),
        }
        points.append({"time": f"{minute // 60:02}:{minute % 60:02}"} | chances)
    return points


def _topics(home: Home, situation: Situation, sent: Sent) -> list[dict[str, Any]]:
    by_major: dict[str, Sent] = {}
    for line, known in sent:
        by_major.setdefault(line.major, []).append((line, known))
    chances = roulette.pair_chances(
        home.settings.topics, (), topics.interests(home.ledger), leanings(home, situation)
    )
    return [
        {"major": major, "messages": len(own), **_answers(home, situation.at, own)}
        | {
            "chance_now": round(
                sum(chance for pair, chance in chances.items() if pair[0] == major), 3
            )
        }
        | {"subs": dict(Counter(line.sub for line, _ in own).most_common())}
        for major, own in sorted(by_major.items(), key=lambda entry: -len(entry[1]))
    ]


def _tokens(events: list[Event]) -> dict[str, int]:
    calls = [one.facts for one in events if (one.outcome, one.reason) == ("model", "call")]
    counts = {
        kind: sum(
            int(count) for call in calls if (count := call.get(f"{kind}_tokens", "")).isdecimal()
        )
        for kind in ("prompt", "completion")
    }
    return {"calls": len(calls)} | counts
