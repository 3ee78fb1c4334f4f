"""The grammar of time in words, called directly. It is Wednesday 10 March 2027, 14:00."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.language.dates import in_words
from heartbeat.language.times.instants import Outlook, read_instant
from heartbeat.language.times.periods import read_end
from heartbeat.language.times.recurring import read_recurring, recurrence_of
from heartbeat.language.understanding import understand
from heartbeat.policy.recurrence import first_start, occurrence_after

ZONE = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 10, 14, tzinfo=ZONE)
FLAG, CHAT = Outlook(), Outlook(is_chat=True)


def read(text, outlook=FLAG, now=NOW):
    return f"{read_instant(text, now, outlook):%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("text", "meant"),
    {
        "friday at 5": "03-12 17:00",
        "at 17": "03-10 17:00",
        "18.30": "03-10 18:30",
        "9.30pm": "03-10 21:30",
        "tomorrow 9:00-10:00": "03-11 09:00",
        "tomorrow 2-3pm": "03-11 14:00",
        "5th 9:00": "04-05 09:00",
        "noon": "03-11 12:00",
        "in an hour and a half": "03-10 15:30",
        "1h30m": "03-10 15:30",
        "tomorrow at 8": "03-11 08:00",
        "next monday": "03-15 09:00",
        "next friday": "03-19 09:00",
        "3pm on saturday": "03-13 15:00",
        "5:30 p.m.": "03-10 17:30",
        "5:00": "03-11 05:00",
        "tonight at 8": "03-10 20:00",
        "tonight": "03-10 19:00",
        "this afternoon": "03-10 15:00",
        "quarter to six": "03-10 17:45",
        "a week from friday": "03-19 09:00",
        "last friday of the month": "03-26 09:00",
        "March 5": "03-05 09:00",
        "3/15 9am": "03-15 09:00",
        "2027-03-12T10:00-05:00": "03-12 16:00",
        "Fri, 12 Mar 2027 10:00:00 GMT": "03-12 11:00",
        "in 3 weeks": "03-31 14:00",
        "ＴＯＭＯＲＲＯＷ　９：００": "03-11 09:00",
        "今天晚上12点": "03-11 00:00",
        "15时30分": "03-10 15:30",
        "30日": "03-30 09:00",
        "明天下午三点": "03-11 15:00",
        "今晚8点": "03-10 20:00",
        "半小时后": "03-10 14:30",
        "一个半小时后": "03-10 15:30",
        "下周一": "03-15 09:00",
        "週六十點": "03-13 10:00",
        "中午一点一刻": "03-11 13:15",
        "下个月底": "04-30 09:00",
        "明天这个时候": "03-11 14:00",
    }.items(),
)
def test_a_phrase_means(text, meant):
    assert read(text) == meant
    assert read_instant(text, NOW, FLAG) > NOW


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3/4", "more than one date"),
        ("tomorrow at 6", "morning or evening"),
        ("feb 30", "not in the calendar"),
        ("25:00", "not a time of day"),
        ("thursday 12 march", "weekday"),
        ("tomorrow at 9 or so, unless it rains", "not a date"),
        ("明天农历初一", "not a date"),
        ("every friday", "recurs"),
        ("in 11 years", "ten years"),
    ],
)
def test_a_phrase_is_read_whole_or_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("hour", "text", "meant"),
    [
        (14, "5:00", "03-10 17:00"),
        (14, "at 11", "03-11 11:00"),
        (20, "at 6", "03-11 18:00"),
        (20, "tonight", "03-10 21:00"),
        (1, "tomorrow at 9", "03-10 09:00"),
        (1, "tonight at 2", "03-10 02:00"),
        (5, "tomorrow at 9", "03-11 09:00"),
    ],
)
def test_in_chat_the_hour_of_asking_settles_it(hour, text, meant):
    assert read(text, CHAT, NOW.replace(hour=hour)) == meant


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("until 20 March", "03-21 06:00"),
        ("twenty-four hours", "03-11 14:00"),
        ("until tomorrow evening", "03-11 19:00"),
        ("until 4", "03-10 16:00"),
        ("this week", "03-15 00:00"),
    ],
)
def test_a_stretch_ends(text, end):
    assert f"{datetime.fromtimestamp(read_end(text, NOW), ZONE):%m-%d %H:%M}" == end


@pytest.mark.parametrize("words", ["leave me alone until 8am today", "leave me alone until April 60th"])
def test_an_end_that_cannot_be_is_as_none(words):
    assert [act.until for act in understand(words, NOW).acts] == [None]


@pytest.mark.parametrize(
    ("every", "times"),
    [
        ("every other week", ["03-24 09:00", "04-07 09:00"]),
        ("每周一三五", ["03-12 09:00", "03-15 09:00"]),
        ("每月15号", ["03-15 09:00", "04-15 09:00"]),
        ("last day of every month", ["03-31 09:00", "04-30 09:00"]),
        ("first monday of every month at 8pm", ["04-05 20:00", "05-03 20:00"]),
        ("FREQ=WEEKLY;BYDAY=TU,TH", ["03-11 09:00", "03-16 09:00"]),
        ("90m", ["03-10 15:30", "03-10 17:00"]),
    ],
)
def test_a_recurrence_comes_round(every, times):
    start, at, found = first_start(every, NOW.timestamp(), ZONE), NOW.timestamp(), []
    for _ in times:
        at = occurrence_after(every, start, at, ZONE)
        found.append(f"{datetime.fromtimestamp(at, ZONE):%m-%d %H:%M}")
    assert found == times


@pytest.mark.parametrize(
    "every",
    ["daily", "每隔两周的周五", "weekdays", "every 45 minutes", "每月31号", "每个月底", "每月第二个周六", "2 years"],
)
def test_a_stored_recurrence_reads_back_as_itself(every):
    recurrence = recurrence_of(read_recurring(every))
    assert recurrence_of(read_recurring(str(recurrence))) == recurrence


FORMS = [
    "%Y-%m-%d %H:%M",
    "%d %B %Y at %I:%M %p",
    "%A, %b %d %Y, %H:%M",
    "%Y年%m月%d日%H点%M分",
    "%I:%M%p on %B %d, %Y",
]


@given(st.integers(1, 900 * 1440), st.sampled_from([*FORMS, "en", "zh"]))
def test_a_formatted_time_reads_back_as_itself(minutes, form):
    moment = (NOW + timedelta(minutes=minutes)).replace(tzinfo=None)
    text = moment.strftime(form) if form in FORMS else in_words(form, moment, NOW)
    assert read_instant(text, NOW, FLAG).replace(tzinfo=None) == moment


PIECES = """at on in the of to and every next last until for 0 1 6 12 24 31 60 99 2027 9999 : . / - , am pm noon half
quarter past friday sat feb may tomorrow tonight week month year hours days before ago from utc+99 th weekend
每 下 个 周 月 日 号 点 半 分 十 二 零 两 明天 晚上 后 前 到 提前 第 年 底
remind|me 提醒我 leave|me|alone snooze interview only|text|me"""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=9), st.sampled_from(["", " "]))
def test_no_words_crash_the_grammar(pieces, joint):
    text = joint.join(pieces).replace("|", " ")
    understand(f"remind me {text} to go", NOW)
    understand(text, NOW)
    for reader in (lambda: read_instant(text, NOW, FLAG), lambda: first_start(text, NOW.timestamp(), ZONE)):
        try:
            assert reader()
        except ValueError as error:
            assert str(error)


@pytest.mark.parametrize(
    ("stored", "meant"),
    [("每2h", "2h"), ("every 15分钟", "15m"), ("48h", "2 days"), ("wedn", "wed"), ("weekend,wed", "wed,sat,sun")],
)
def test_a_recurrence_that_release_1_stored_keeps_its_meaning(stored, meant):
    assert str(recurrence_of(read_recurring(stored))) == meant
