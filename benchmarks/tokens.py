"""prompt tokens a day, counted from the requests that a model server receives over a week of default days"""

from datetime import date
from itertools import cycle
from pathlib import Path

from benchmarks.measure import HEARTBEAT, SETTINGS, new_home, once, show
from heartbeat.language.phrases import table
from heartbeat.language.text import estimate_tokens
from tests.support.server import Request, Server, completion

DAYS = 7
OPENCLAW_A_DAY = 28 * 11_916  # 2026.9.6 with default settings and no history, by o200k_base
TALK = {
    "en": "I spent the morning on the quarterly figures and then walked to the market for some vegetables.",
    "zh": "上午一直在核对季度报表，中午去菜市场买了点青菜，下午还要接着开两个会。",
}


def week(folder: Path, language: str, policy: str) -> tuple[str, ...]:
    openers = cycle(text for topic in table(language, "openers").values() for text in topic["share"])

    def answer(request: Request) -> object:
        return completion(
            '{"mode": "default"}' if b"JSON" in request.body and b"IDLE_MARK" not in request.body else next(openers)
        )

    model = Server(answer)
    settings = f'{SETTINGS}language = "{language}"\ntiming.policy = "{policy}"\n'
    home = new_home(
        folder / f"{language}-{policy}", f'{settings}[models.default]\nbase_url = "{model.url}"\nname = "any"\n'
    )
    for day in (date(2027, 3, 8 + later) for later in range(DAYS)):
        for hour in range(9, 23):
            if hour in (9, 13, 20):
                once([HEARTBEAT, "heard", TALK[language]], home, f"{day} {hour}:05")
            for minute in (15, 45):
                once([HEARTBEAT, "run"], home, f"{day} {hour}:{minute}")
    tokens = sum(estimate_tokens(turn["content"]) for request in model.requests for turn in request.json["messages"])
    sent = len((home / "logs/heartbeat_sent_content_2027-03.log").read_text().splitlines())
    daily = (f"{sent / DAYS:.1f}", f"{len(model.requests) / DAYS:.1f}", f"{tokens / DAYS:,.0f}")
    return (f"{language}, {policy}", *daily, f"{OPENCLAW_A_DAY * DAYS / tokens:.0f}×")


def run(folder: Path) -> None:
    rows = [week(folder, language, policy) for language in TALK for policy in ("learned", "table")]
    show([("", "messages", "calls", "tokens", "fewer than OpenClaw"), *rows])
