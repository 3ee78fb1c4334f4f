"""A home with a clock, a model and a channel, and the promises that must hold whatever befalls it."""

import gzip
import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tests.support.command import ALWAYS
from tests.support.server import DRIP, HANG, Answer, completion

ZONE = ZoneInfo("Europe/Berlin")
START = datetime(2027, 3, 25, 10, 15, tzinfo=UTC)  # days before the clocks change, and the month
CAP, ALERT_CAP, COOLDOWN, TIMEOUT = 6, 5, timedelta(minutes=20), timedelta(minutes=10)
REFUSE, BREAK = Answer("busy", 503), Answer("bad gateway", 502)
KINDS = ("urgent", "alert", "due", "failed", "change", "suggestion")
MAY_REPEAT = "You may have had this already"
TIMELY = ("urgent", "alert", "due")
_SENT_LINE = re.compile(r"\[(\d{4}-\d\d-\d\d \d\d:\d\d)\] \[\w+\] \[\d\d:[03]0\] \[([^\]]+)\] \[([^\]]+)\] (.+[.)\d])")


class Message(NamedTuple):
    at: datetime
    id: str
    text: str
    concerns: set
    kind: str


class Line(NamedTuple):
    at: datetime
    major: str
    sub: str
    text: str


def is_active(moment):
    return 7 <= moment.astimezone(ZONE).hour < 23


def day(moment):
    return moment.astimezone(ZONE).date()


class World:
    """`answers` holds how the "model" or the "channel" misbehaves, and `reached` those that got to do so."""

    def __init__(self, hb, serve):
        self.hb, self.now, self.server = hb, START, serve(self._answer)
        self.answers, self.reached = {}, set()
        self.received, self.concerns = [], {}
        self.forbidden = set()  # the keys of concerns that the channel never takes
        self.given_up = set()
        self.refusals = self.interruptions = self.breaks = 0
        self.ticked_at, self.due_times = [], []
        self._words = Random(0)
        hb.configure(f"""
            timezone = "{ZONE}"
            [limits]
            active_hours = "07:00-23:00"
            cooldown = "20m"
            daily_cap = {CAP}
            model_calls_per_day = 1000
            [models.default]
            base_url = "{self.server.url}/model"
            name = "stand-in"
            timeout = "${{model}}"
            [channel]
            type = "webhook"
            url = "{self.server.url}/channel"
            timeout = "${{channel}}"
            {ALWAYS}""")

    def _answer(self, request):
        party = request.path.split("/")[1]
        answer = self.answers.get(party)
        self.reached |= {party} if answer else set()
        if party == "model":
            # Made-up words, so that no text is a near copy of another and each can be traced.
            words = ("".join(self._words.choices("bdfgklmnprstvz", k=5)) + "o" for _ in range(4))
            return answer or completion(f"The {' '.join(words)} is here.")
        keys = re.findall(r"item-\d+", request.body.decode())
        if party == "channel" and not answer and self.forbidden & set(keys):
            self.refusals += 1
            return Answer("not that one", 400)
        if party == "channel" and answer is REFUSE:
            self.refusals += 1
        elif party == "channel" and answer is BREAK:
            self.breaks += 1
        elif party == "channel":
            kind = self.concerns[request.json["card"]["title"]] if keys else ""
            self.received.append(
                Message(self.now, request.json["id"], " ".join(request.json["text"].split()), set(keys), kind)
            )
        return answer or {"ok": True}

    def start(self, *arguments, prepare=None):
        waits = {party: "0.3s" if self.answers.get(party) in (HANG, DRIP) else "60s" for party in ("model", "channel")}
        return self.hb.start(*arguments, now=self.now.isoformat(), env=waits, prepare=prepare)

    def call(self, *arguments, prepare=None):
        return self.ended(self.start(*arguments, prepare=prepare))

    def ended(self, running):
        ran = running.wait()
        if ran.code not in (0, 1):
            # A dead command's request may still be in the server's queue; this one is behind it.
            connection = HTTPConnection(*self.server.server_address)
            connection.request("GET", "/barrier")
            connection.getresponse().read()
        assert ran.code != 2, ran
        assert not (ran.code == 1 and ran.err), ran
        return ran

    def adding(self, kind):
        """The arguments that add a new concern."""
        key = f"item-{len(self.concerns)}"
        self.concerns[key] = kind
        self.due_times += [self.now] * (kind == "due")
        extra = {"urgent": ["--urgent"], "due": ["--due", self.now.isoformat()]}.get(kind, [])
        return ["concern", "add", kind.replace("urgent", "alert"), key, "--key", key, *extra]

    def log(self, kind):
        paths = sorted(self.hb.home.glob(f"logs/heartbeat_{kind}_*"))
        data = b"".join((gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()) for path in paths)
        return data.decode(errors="replace").splitlines()

    def sent_lines(self):
        matches = {line: _SENT_LINE.fullmatch(line) for line in self.log("sent_content")}
        assert all(matches.values()), f"a torn sent line: {[line for line in matches if not matches[line]]}"
        fields = [[one.replace("\\n", " ") for one in matches[line].groups()] for line in self.log("sent_content")]
        return [Line(datetime.fromisoformat(at).replace(tzinfo=ZONE), *rest) for at, *rest in fields]

    def healthy_tick(self):
        """With nothing in its way a tick sends, or holds for a reason that the record bears out."""
        before, ran = len(self.received), self.call("run", "--json")
        if ran.code == 3 and self.forbidden:
            assert "HTTP 400" in ran.err, ran
            self.ticked_at.append(self.now)
            return ran
        assert (ran.code, ran.err, len(self.received) - before) in ((0, "", 1), (1, "", 0)), ran
        lines = self.sent_lines()
        reasons = {
            None: True,
            "quiet": not is_active(self.now),
            "cap": sum(day(line.at) == day(self.now) for line in lines) >= min(CAP, ALERT_CAP),
            "cooldown": any(-COOLDOWN < line.at - self.now <= timedelta(days=1) for line in lines)
            or any(abs(due - self.now) < COOLDOWN for due in self.due_times),
            "busy": any(abs(at - self.now) <= TIMEOUT for at in self.ticked_at),
            "already_rolled": any(abs(at - self.now) < timedelta(minutes=30) for at in self.ticked_at),
            "backoff": self.refusals >= 3,
        }
        assert reasons.get(ran.json["reason"]), ran
        self.ticked_at.append(self.now)
        return ran

    def check(self):
        lines = self.sent_lines()
        self._check_nothing_twice(lines)
        for place, message in enumerate(self.received):
            _check_gates(message, self.received[:place])
        got, logged = Counter(one[:3:2] for one in self.received), Counter(one[::3] for one in lines)
        assert not got - logged, "delivered and not logged"
        # Only a broken server, or a command that was cut off after its claim, may leave a line for what never arrived.
        assert (logged - got).total() <= self.interruptions + self.breaks, f"logged and not delivered: {logged - got}"
        assert not [line for line in self.log("events") if " failed crash " in line]

    def _check_nothing_twice(self, lines):
        for names in (
            [message.id for message in self.received],
            [message.text for message in self.received],
            [key for message in self.received for key in message.concerns],
            [line.text for line in lines if MAY_REPEAT not in line.text],
            [(day(line.at), line.major, line.sub) for line in lines if MAY_REPEAT not in line.text],
        ):
            assert not [name for name, times in Counter(names).items() if times > 1], "said twice"

    def awaited_concerns(self):
        """Those that are still to come. Every other has arrived, or `status` has shown why not."""
        shown = {one["key"]: one["state"] for one in self.call("status", "--json").json["undelivered"]}
        self.given_up |= {key for key, state in shown.items() if state in ("unconfirmed", "set_aside", "expired")}
        arrived = {key for message in self.received for key in message.concerns}
        awaited = set(self.concerns) - arrived - self.given_up
        # A reminder is not shown before its time, which a clock that jumped back may have put ahead again.
        early = {key for key in awaited if self.concerns[key] == "due" and self.now < max(self.due_times)}
        assert not awaited - early - set(shown), "neither delivered nor shown in status"
        return awaited


def _check_gates(message, earlier):
    assert is_active(message.at) or message.kind == "urgent", f"in quiet hours: {message}"
    today = [one for one in earlier if day(one.at) == day(message.at)]
    if message.kind in ("alert", "urgent"):
        assert sum(one.kind == message.kind for one in today) < ALERT_CAP, f"over the alerts' cap: {message}"
    elif message.kind != "due":
        assert sum(one.kind not in TIMELY for one in today) < CAP, f"over the cap: {message}"
        for one in earlier:
            gap = COOLDOWN if one.kind not in TIMELY else timedelta(minutes=0 if message.kind else 15)
            assert not one.at <= message.at < one.at + gap, f"in a cooldown: {message}"
