"""prompt tokens a day, counted from what a model server receives over a week of a tick a minute, with search on"""

import json
import os
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path
from random import Random
from unittest.mock import patch

from benchmarks.measure import SETTINGS, new_home, show
from heartbeat.core.outcome import Go, Hold
from heartbeat.language.phrases import table
from heartbeat.language.text import estimate_tokens
from heartbeat.steps.attempt import attempt
from heartbeat.steps.chain import all_steps
from heartbeat.steps.run import Options
from tests.support.server import Request, Server, completion

DAYS, START = 7, datetime(2027, 3, 8)
OPENCLAW_A_DAY = 28 * 11_916  # 2026.9.6 with default settings and no history, by o200k_base
TALK = {
    "en": "I spent the morning on the quarterly figures and then walked to the market for some vegetables.",
    "zh": "上午一直在核对季度报表，中午去菜市场买了点青菜，下午还要接着开两个会。",
}
# The minutes of the day at which the user writes. The second has 20 talks of ten messages.
USERS = {
    "3 messages": {9 * 60 + 5, 13 * 60 + 5, 20 * 60 + 5},
    "200 messages": {8 * 60 + talk * 33 + (talk >= 10) * 3 * 60 + minute for talk in range(20) for minute in range(10)},
}


def week(folder: Path, language: str, policy: str, user: str) -> tuple[float, float, float]:
    """Messages, calls and tokens a day. The ticks run in this process, since there are 10,080."""
    lines = [text for topic in table(language, "openers").values() for text in topic.get("share", ())]
    drafts, dice, now = cycle(lines), Random(1), START

    def answer(request: Request) -> object:
        is_a_reading = b"IDLE_MARK" not in request.body
        return completion('{"mode": "default"}' if is_a_reading else f'<message item="1">{next(drafts)}</message>')

    def found(_: Request) -> object:
        hits = [{"title": dice.choice(lines), "content": " ".join(dice.sample(lines, 4))} for _ in range(8)]
        dated = {"publishedDate": str(now - timedelta(hours=9))}
        return {"results": [hit | dated | {"url": f"https://example.com/{dice.random()}"} for hit in hits]}

    model, engine, chat = Server(answer), Server(found), Server({"ok": True})
    home = new_home(
        folder / f"{language} {policy} {user}",
        f'{SETTINGS}language = "{language}"\ntiming.policy = "{policy}"\n'
        f'models.default = {{ base_url = "{model.url}", name = "any" }}\n'
        f'search = {{ type = "searxng", base_url = "{engine.url}" }}\n'
        f'channel = {{ type = "webhook", url = "{chat.url}" }}\n'
        'sources = [{ type = "jsonl", path = "chat.jsonl" }]\n',
    )
    with (home / "chat.jsonl").open("a", buffering=1) as transcript, patch.dict(os.environ, HEARTBEAT_TICK="1m"):
        for minute in range(DAYS * 1440):
            now = START + timedelta(minutes=minute)
            if minute % 1440 in USERS[user]:
                print(json.dumps({"role": "user", "content": TALK[language], "timestamp": str(now)}), file=transcript)
            outcome, _ = attempt(Options(str(home), str(now), seed=1), "run", all_steps)
            if not isinstance(outcome, Go | Hold):
                raise SystemExit(f"a tick failed: {outcome}")
    tokens = sum(estimate_tokens(turn["content"]) for request in model.requests for turn in request.json["messages"])
    return len(chat.requests) / DAYS, len(model.requests) / DAYS, tokens / DAYS


def run(folder: Path) -> None:
    rows = [("", "messages", "calls", "tokens", "fewer than OpenClaw")]
    for language in TALK:
        for policy, user in (("learned", "3 messages"), ("table", "3 messages"), ("learned", "200 messages")):
            sent, calls, tokens = week(folder, language, policy, user)
            daily = (f"{sent:.1f}", f"{calls:.1f}", f"{tokens:,.0f}", f"{OPENCLAW_A_DAY / tokens:.0f}×")
            rows.append((f"{language}, {policy}, {user}", *daily))
    show(rows)
