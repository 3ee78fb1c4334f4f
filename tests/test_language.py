"""The rules of language/, called directly."""

import re
from datetime import UTC, datetime
from enum import auto

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.language.acts import AskForQuiet, Direction, Gap, GoodNight, Remember, Resume
from heartbeat.language.dates import in_words
from heartbeat.language.phrases import Phrases, table
from heartbeat.language.signals import Tone
from heartbeat.language.similarity import keeps_words, may_reword, numbers_in
from heartbeat.language.understanding import understand
from tests.support.command import PROJECT
from tests.support.listening import RISK

MONDAY = datetime(2027, 3, 8, 17, 15, tzinfo=UTC)
TABLES = [rules for rules in Phrases.__subclasses__() if rules.__module__.startswith("heartbeat.")]


@pytest.mark.parametrize("rules", TABLES)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_table_has_exactly_the_rules_that_the_code_names(rules, language):
    assert set(table(language, rules.__name__.lower())["rules"]) == {rule.name.lower() for rule in rules}


def test_a_mistyped_rule_is_an_error():
    class Signals(Phrases):
        LEAVE_ALOEN = auto()

    with pytest.raises(KeyError):
        Signals.LEAVE_ALOEN.find("leave me alone")


@pytest.mark.parametrize(
    ("words", "acts"),
    [
        ("the bus was late", []),
        ("leave me alone for 2 hours", [AskForQuiet(until=MONDAY.timestamp() + 7200)]),
        ("别烦我", [AskForQuiet(until=None)]),
        ("you can message me again", [Resume()]),
        ("晚安", [GoodNight()]),
        ("Remember that I keep bees", [Remember(text="I keep bees")]),
        (f"Remember that {RISK}, and leave me alone", []),
    ],
)
def test_words_become_acts(words, acts):
    assert list(understand(words, MONDAY).acts) == acts


@given(st.text(max_size=200))
def test_any_text_has_a_reading(text):
    reading = understand(text, MONDAY)
    assert reading.signal.name in Tone
    assert 0 <= reading.signal.intensity <= 1


@pytest.mark.parametrize(
    ("language", "day", "words"),
    [("en", 7, "yesterday at 09:00"), ("en", 12, "on Friday 12 March at 09:00"), ("zh", 9, "明天 09:00")],
)
def test_a_time_in_words(language, day, words):
    assert in_words(language, MONDAY.replace(day=day, hour=9, minute=0), MONDAY) == words


def test_what_a_rewording_keeps():
    assert keeps_words("Renew the passports", "Your passport wants renewing.")
    assert not keeps_words("Take the blue pill", "Take the pill.")
    assert numbers_in("two tablets at 15:00") >= {"2", "15"}
    assert may_reword("The cellar is damp", "地下室很潮")
    assert not may_reword("The cellar is damp", "Rain at five.")


@pytest.mark.parametrize(
    ("words", "title", "when"),
    [
        ("set a reminder for 5pm", "", "03-09 17:00"),
        ("set a daily reminder to take my insulin at seven am", "take my insulin", "03-09 07:00"),
        ("i have a meeting at eleven tomorrow can you remind me", "i have a meeting at eleven tomorrow", "03-09 11:00"),
        ("dentist on friday at 3, remind me an hour before", "dentist on friday at 3", "03-12 14:00"),
        ("remind me at 8 to buy tickets for Friday", "buy tickets for Friday", "03-08 20:00"),
        ("remind me at 8 that I have an exam tomorrow", "I have an exam tomorrow", "03-08 20:00"),
        ("remind me to take my morning pills at 8", "take my morning pills", "03-09 08:00"),
        ('remind me tomorrow to watch "Friday at 5"', 'watch "Friday at 5"', "03-09 09:00"),
        ("remind me tomorrow at 6 to start dinner", "start dinner", "03-09 18:00"),
        ("Remind me to call Dr. Wu. Tomorrow at 10.", "call Dr. Wu", "03-09 10:00"),
        ("晚上八点提醒我准备明天的会议", "准备明天的会议", "03-08 20:00"),
        ("俩小时后提醒我少喝一点咖啡", "少喝一点咖啡", "03-08 19:15"),
        ("明早六点半叫我起床", "起床", "03-09 06:30"),
    ],
)
def test_a_reminder_takes_its_own_time_and_leaves_the_rest_in_its_title(words, title, when):
    act, *_ = understand(words, MONDAY).acts
    assert (act.title, f"{datetime.fromtimestamp(act.at, UTC):%m-%d %H:%M}") == (title, when)


@pytest.mark.parametrize(
    "words",
    [
        "that reminds me of school at 8 in the morning",
        "my sister will remind me at 5",
        "remind me what the capital of Peru is",
        "mute the speaker",
        "手环每隔一小时就提醒我站起来 挺好玩的",
        "我儿子上大学以后很少给我发消息",
        "多亏他昨天提醒我了",
    ],
)
def test_a_look_alike_is_no_request(words):
    assert [act for act in understand(words, MONDAY).acts if getattr(act, "is_plain", True)] == []


def test_both_languages_have_every_line_that_the_code_says():
    source = "".join(path.read_text() for path in (PROJECT / "heartbeat/listen").rglob("*.py"))
    said = set(re.findall(r'\.say\(\s*"(\w+)"', source)) | set(Gap) | set(Direction)
    assert said <= table("en", "wording")["reply"].keys() == table("zh", "wording")["reply"].keys()


@pytest.mark.parametrize("filler", ["just ", "please ", "ok, "])
def test_a_long_run_of_filler_is_read_without_giving_up(hb, filler):
    assert hb.json("heard", filler * 700, code=0)["understood"] == []
