"""The rules of language/, called directly."""

from datetime import UTC, datetime
from enum import auto

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.language.acts import AskForQuiet, GoodNight, Remember, Resume
from heartbeat.language.dates import in_words
from heartbeat.language.phrases import Phrases, table
from heartbeat.language.signals import Tone
from heartbeat.language.similarity import keeps_words, may_reword, numbers_in
from heartbeat.language.understanding import understand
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
