"""What people read is in their language, and what programs read is not."""

import os
import pty
import re
import select
import subprocess
from string import Formatter

import pytest

from heartbeat.core.causes import Cause
from heartbeat.core.findings import Found
from heartbeat.language.faults import Fault
from heartbeat.language.phrases import table
from heartbeat.policy.learned import Why
from heartbeat.setup.findings import Finding
from heartbeat.subjects.undelivered import Standing
from tests.support.command import PROJECT, SCRIPT
from tests.support.content import NO_DICE
from tests.support.listening import at, tell
from tests.support.programs import Crontab
from tests.support.server import free_port

CHINESE = 'language = "zh"\n'


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def english_in(text):
    """Runs of three English words, outside commands."""
    return re.findall(r"[a-z]{2,} [a-z]{2,} [a-z]{2,}", re.sub(r"`[^`]*`|heartbeat config.*", "", text))


def on_a_terminal(hb, *arguments, now=None):
    master, terminal = pty.openpty()
    with open(master, "rb", 0) as screen, open(terminal):
        subprocess.run([SCRIPT, *arguments], env=hb.environment(now), stdout=terminal)
        shown = b""
        while select.select([screen], [], [], 0.05)[0]:
            shown += os.read(master, 4096)
    return shown.decode()


@pytest.mark.parametrize("codes", [Cause, Found, Why, Standing, Finding, Fault])
def test_every_remark_has_chinese_words_that_need_no_other_values(codes):
    chinese = table("zh", "remarks")
    assert chinese[codes.__name__].keys() == {code.name for code in codes}
    for code in codes:
        known = fields(code.english) | fields(getattr(code, "fix", "")) | {"chance"}
        assert fields(chinese[codes.__name__][code.name]) <= known
        if getattr(code, "fix", ""):
            assert fields(chinese["fixes"][code.name]) <= known


def test_both_languages_have_the_same_lines():
    for name, lines in table("en", "display").items():
        if name == "terms":  # English shows most codes as they are.
            continue
        assert {key: fields(line) for key, line in lines.items()} == {
            key: fields(line) for key, line in table("zh", "display")[name].items()
        }


def test_each_translated_failure_is_still_one_of_the_programs():
    source = "".join(path.read_text() for path in (PROJECT / "heartbeat").rglob("*.py"))
    for english in table("zh", "display")["failures"]:
        words = (word for literal, *_ in Formatter().parse(english) for word in re.findall(r"[\w']{4,}", literal))
        assert all(word in source for word in words), english


def test_a_chinese_home_is_read_in_chinese_and_its_json_and_logs_are_not(hb):
    Crontab(hb)
    hb.configure(f'{CHINESE}{NO_DICE}[channel]\ntype = "webhook"\nurl = "http://127.0.0.1:{free_port()}"\n')
    hb("run", now=at("03:00"), code=1)
    hb("run", now=at("09:30"), code=1)
    tell(hb, "每天晚上九点提醒我吃药", "10:00")
    tell(hb, "记住我不吃香菜", "10:01")
    tell(hb, "少发点消息", "10:02")
    hb("run", now=at("10:30"), code=1)
    hb("concern", "add", "alert", "磁盘满了", now=at("11:00"), code=0)
    hb("run", now=at("11:00"), code=3)
    for command in ("status", "why", "doctor", "memory list", "concern list", "questions", "interests", "people list"):
        shown = hb(*command.split(), now=at("11:30")).out
        assert re.search("[一-鿿]{2}", shown) and not english_in(shown), shown
    assert hb.json("status")["posture"] == "daily" and english_in(hb("doctor", "--json").out)
    assert english_in(hb.log("events")[0])


def test_a_step_speaks_chinese_to_a_terminal_and_english_to_a_pipe(hb):
    hb.configure(CHINESE)
    assert hb("gate", now=at("03:00")).out == "HOLD quiet: it is outside the active hours (until 09:00)\n"
    assert "HOLD quiet: 现在不在可以打扰的时段（到 09:00）" in on_a_terminal(hb, "gate", now=at("03:00"))
    preview = on_a_terminal(hb, "run", "--dry-run", "--force")
    assert "通过" in preview and not english_in(preview)


@pytest.mark.parametrize(("language", "told"), [("en", "was about 1 in 45,000"), ("zh", "45,000 分之一")])
def test_why_tells_a_missed_roll_as_odds(hb, language, told):
    hb.configure(f'language = "{language}"\n')
    reasons = "the user is seldom around at this hour, answers about 40% of messages; a better hour is near"
    line = f"2027-03-08T10:15:00+00:00 roll hold dice rolled 0.0386 against 2.2e-05; {reasons}\n"
    hb.configure(line, "logs/heartbeat_events_2027-03.log")
    shown = hb("why", code=0).out
    assert told in shown and "40%" in shown and "e-05" not in shown and "the user" not in shown


def test_why_shows_every_factor_of_the_score(hb):
    hb.configure('[timing]\npolicy = "score"\nworking_hours = "09:00-18:00"\n')
    hb("run", code=1)
    shown = hb("why", code=0).out
    assert all(word in shown for word in ("trust", "need", "openness", "cost", "the bar", "working hours", "30%"))


@pytest.mark.parametrize(
    ("city", "zone"),
    [
        ("berlin", "Europe/Berlin"),
        ("San Francisco", "America/Los_Angeles"),
        ("杭州市", "Asia/Shanghai"),
        ("UTC", "UTC"),
    ],
)
def test_init_takes_a_city(hb, city, zone):
    hb("init", "--timezone", city, code=0)
    assert f'timezone = "{zone}"' in (hb.home / "heartbeat.toml").read_text()


def test_interests_lists_the_users_own_before_any_is_rated(hb):
    hb("init", "--interests", "bonsai, jazz", code=0)
    assert [one["sub"] for one in hb.json("interests")["own"]] == ["bonsai", "jazz"]
    assert "bonsai" in hb("interests", code=0).out
