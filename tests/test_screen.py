"""The screen, as a command and as rules."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.core.outcome import Hold
from heartbeat.language.screen import Prompt, screen_reply
from heartbeat.language.tact import ScreenContext
from tests.support.content import CREDENTIAL, NO_QUESTIONS, march

TEXT = "The night market opens again on Friday."
MARKERS = ("IDLE_MARK", "HEARTBEAT_OK", "NO_REPLY", "[SILENT]")
REPORT = (
    "The overnight backup of the photo library stopped at two in the morning because the external disk filled up. "
    "About four hundred pictures from the coast trip are not copied yet, and the older archives are intact. "
    "Clearing last year's duplicate videos would free enough room for the job to finish when it next starts."
)
DISTRESSED = "I feel so miserable and hopeless, I can't stop crying"


def verdict(reply, **context):
    try:
        screen_reply(reply, (), 300, ScreenContext(**{"hour": 17} | context))
    except Hold as hold:
        return hold.reason
    return "sent"


@pytest.mark.parametrize(
    "reply",
    [TEXT, f"<think>Hm.\nIDLE_MARK?</think>\n{TEXT}", f"```text\n{TEXT}\n```", f"\ufeff {TEXT}\r\n"],
    ids=["plain", "reasoning", "fence", "byte order mark"],
)
def test_it_prints_the_cleaned_text(hb, reply):
    assert hb("screen", stdin=reply) == (0, TEXT + "\n", "")
    assert not hb.home.exists()


def test_it_prints_brackets_and_long_lines_as_they_are(hb):
    text = f"[info] The [bold] one :smile: 今晚有雨。{REPORT}"
    assert hb("screen", stdin=text, code=0).out == text + "\n"


def test_a_hold_prints_nothing_unless_json_is_asked_for(hb):
    assert hb("screen", stdin=f"Use {CREDENTIAL}") == (1, "", "")
    ran = hb("screen", "--json", stdin=f"Use {CREDENTIAL}", code=1)
    assert (ran.json["outcome"], ran.json["reason"]) == ("hold", "leak")
    assert CREDENTIAL not in ran.out


@pytest.mark.parametrize("reply", [b"", b"\0\0\0", b" \n"])
def test_input_with_nothing_readable_is_held(hb, reply):
    assert hb("screen", stdin=reply) == (1, "", "")


def test_input_that_is_not_utf8_is_a_usage_error(hb):
    ran = hb("screen", stdin="夜市周五重开。".encode("gbk"), code=2)
    assert ran.out == ""
    assert "UTF-8" in ran.err


@pytest.mark.parametrize(("size", "reason"), [(65536, None), (65537, "too_long"), (5_000_000, "too_long")])
def test_a_reply_over_64_kb_is_refused(hb, size, reason):
    # Padded with reasoning in three-byte characters, so that only the size in bytes can hold it.
    reply = f"<think>{'想' * 20_000}</think>{TEXT}".encode().ljust(size)
    assert hb.json("screen", stdin=reply)["reason"] == reason


def test_the_length_beyond_which_a_stuck_marker_is_removed_is_a_setting(hb):
    hb("screen", stdin=f"{TEXT} HEARTBEAT_OK", code=1)
    hb.configure("[screen]\nack_max_chars = 20\n")
    assert hb("screen", stdin=f"{TEXT} HEARTBEAT_OK", code=0).out == TEXT + "\n"


def test_a_good_reply_to_the_user_passes(hb):
    assert hb("screen", "--reply-to", "Anything on this week?", stdin=TEXT) == (0, TEXT + "\n", "")


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("Anything on this week?", "NO_REPLY"),
        ("Anything on this week?", f"Try {CREDENTIAL}"),
        (DISTRESSED, "You are clearly depressed."),
        (DISTRESSED, "This is so amazing! What an incredible day!"),
        ("My manager moved the deadline to Friday again", "So your manager moved the deadline to Friday again."),
        ("今天真的好难过", "加油！！！你最棒！"),
    ],
)
def test_a_held_reply_to_the_user_becomes_a_low_key_acknowledgement(hb, words, reply):
    printed = hb("screen", "--reply-to", words, stdin=reply, code=0).out.strip()
    assert 0 < len(printed) < 50
    assert printed != reply
    assert printed.isascii() == words.isascii()
    assert verdict(printed, intensity_cap=0) == "sent"


TACTLESS = {
    "nagging": ["Why haven't you answered me?", "You've been ignoring my messages.", "你怎么一直不理我？"],
    "diagnosing": ["It sounds like you have depression.", "You may have an anxiety disorder.", "你这是抑郁症的表现。"],
    "venting": ["I feel so lonely when nobody talks to me.", "我好孤独，好难受。"],
    "exclamations": ["Rain! Wind! Snow!", "下雨了！刮风了！降温了！"],
    "pep talk": [
        "You've got this, stay strong, believe in yourself and never give up.",
        "加油，你可以的，相信自己，别放弃。",
    ],
    "heading": ["# Tonight\nThe market is open.", "## 今日播报\n夜市开了。"],
    "list": ["Some ideas:\n1. A walk\n2. A film", "可以试试：\n1、散步\n2、看电影"],
    "paragraphs": ["The market is open.\n\nIt may rain.\n\nTake a coat."],
    "greeting": ["Good morning, the market is open.", "早上好，今天有集市。", "晚安，做个好梦。"],
}


@pytest.mark.parametrize("reply", [pytest.param(one, id=rule) for rule, some in TACTLESS.items() for one in some])
def test_a_tactless_reply_is_held(reply):
    assert verdict(reply) == "tactless"


@pytest.mark.parametrize(
    "reply",
    [
        "Rain! Take a coat!",
        "The market is open.\n\nIt may rain.",
        "Good luck tomorrow, you've got this.",
        "Version 1.2 is out, and 2.0 follows in May.",
        "That film about the Great Depression is on tonight.",
        "Tomorrow looks like a good morning for a run.",
        "Your #1 album is back in print.",
        "The silent film festival starts on Friday.",
        "No reply from the landlord yet, so the viewing may move.",
        "A single error in the ninth inning decided the game.",
        "The photos are at https://example.com/home/gallery/spring.html",
        "那部讲孤独的电影今晚上映。",
        "明天早上好像要下雨。",
        "🌧️☔",
    ],
)
def test_a_reply_that_only_resembles_a_fault_is_sent(reply):
    assert verdict(reply) == "sent"


@pytest.mark.parametrize(
    ("greeting", "right", "wrong"),
    [("Good morning", 8, 21), ("Good afternoon", 15, 9), ("Good evening", 19, 10), ("中午好", 12, 20), ("晚安", 22, 9)],
)
def test_a_greeting_must_fit_the_hour(greeting, right, wrong):
    assert [verdict(f"{greeting}.", hour=hour) for hour in (right, wrong)] == ["sent", "tactless"]


@pytest.mark.parametrize(("posture", "code"), [("daily", 0), ("hushed", 1)])
def test_intensity_is_capped_by_the_posture(hb, posture, code):
    hb.configure(f'[limits]\nposture = "{posture}"\n')
    hb("screen", stdin="The trailer is out! It looks amazing!", code=code)


def test_intensity_stays_below_a_distressed_users(hb):
    hb.configure(NO_QUESTIONS + '[limits]\nposture = "attentive"\n')
    lively = "The trailer is out! It looks amazing, the music is incredible!"
    hb("screen", stdin=lively, code=0)
    hb("heard", "I feel so miserable today", code=0)
    assert "intensity" in hb("screen", "--json", stdin=lively, code=1).out


@pytest.mark.parametrize(
    ("words", "echo", "answer"),
    [
        ("My bike got a flat tyre on the way to work", "Your bike got a flat tyre on the way?", "Is the bike fixed?"),
        ("今天上班路上自行车爆胎了", "上班路上自行车爆胎了啊。", "车后来修好了吗？"),
    ],
)
def test_the_users_words_are_not_repeated_back(words, echo, answer):
    assert [verdict(reply, user_words=words) for reply in (echo, answer)] == ["tactless", "sent"]


def test_a_comfort_phrase_is_held_only_after_both_of_the_last_two_messages_used_it():
    reply, plain = "I'm here for you, whatever the vet says.", "It may rain."
    used = ("Long week at the office. I'm here for you.", "I'm here for you if the move gets heavy.")
    histories = [used, (used[0], plain), (plain, *used)]
    assert [verdict(reply, recent=recent) for recent in histories] == ["tactless", "sent", "sent"]


def test_a_near_copy_is_held_for_seven_days(hb):
    hb("send", TEXT, code=0)
    reply = "The night market opens again this Friday."
    assert [hb("screen", stdin=reply, now=march(15, time)).code for time in ("17:00", "17:30")] == [1, 0]


@pytest.mark.parametrize(
    ("text", "code"), [("Good morning!!!\n1. Read /home/me/notes.md\n2. Go", 0), ("NO_REPLY", 1), (CREDENTIAL, 1)]
)
def test_text_given_to_send_is_checked_for_silence_and_credentials_only(hb, webhook, text, code):
    hb.configure(webhook.settings)
    hb("send", "--force", text, code=code)
    assert webhook.texts() == ([] if code else [text])


PIECES = [*MARKERS, "<think>", "</think>", "```", "{", "}", '"', "**", "\n", "\r", "\u200b", "\ud800", "好", "http://"]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=20).map("".join)
prose = st.lists(st.sampled_from([TEXT, REPORT, "夜市周五重开。", "Let me see.", "", "\n"]), max_size=3).map(" ".join)
WRAPPINGS = [
    "{}",
    "**{}**",
    "`{}`",
    "_{}_",
    '"{}"',
    "({})",
    "「{}」",
    "> {}",
    "- {}",
    "{}.",
    "  {}\t",
    "\u200b{}",
    "<b>{}</b>",
]


@given(noise, noise)
def test_any_input_is_either_held_or_sent_clean(reply, words):
    with suppress(Hold):
        text = screen_reply(reply, (), 300, ScreenContext(17, 0.6, words, (words,)), Prompt(words, words, "en"))
        assert text.encode().strip()
        assert "<think>" not in text
        assert "</think>" not in text
        assert not set(MARKERS) & {line.strip() for line in text.splitlines()}


@given(prose, st.sampled_from(MARKERS), st.sampled_from(WRAPPINGS), prose, st.sampled_from(["\n", "\r\n", "\n\n"]))
def test_a_marker_on_a_line_of_its_own_silences_any_reply(before, marker, wrapping, after, line_break):
    assert verdict(line_break.join([before, wrapping.format(marker), after])) == "silence"


@pytest.mark.parametrize("unit", ["<think ", "a", " ", "\n", "*", "{", "/a", "1.", "http://a.", "NO_", "好", "$1,"])
def test_a_reply_of_one_repeated_piece_up_to_the_limit_is_held(unit):
    # A pattern that backtracks would never finish on these.
    assert verdict(f"!!!{unit * (65_000 // len(unit.encode()))}x") != "sent"
