"""The timing table, the roulette, the score policy and the openers. Bulk throws run the real steps in this process."""

import json
import math
import tomllib
from collections import Counter

import pytest

from heartbeat.core.outcome import Go, Hold
from heartbeat.steps import chain
from heartbeat.steps.attempt import attempt
from heartbeat.steps.run import Options
from tests.support.command import ALWAYS, PROJECT

TABLE = '[timing]\npolicy = "table"\n'
SCORE = '[timing]\npolicy = "score"\n'
ALL_DAY = '[limits]\nactive_hours = "00:00-24:00"\n'
NODES = {
    ("default", "默认"): {"09:00": 0.1, "12:00": 0.4, "17:00": 0.7, "21:00": 0.7},
    ("warm", "热情"): {"09:00": 0.5, "13:00": 0.5, "17:00": 0.8, "21:00": 0.8},
    ("calm", "冷静"): {"09:00": 0.05, "12:00": 0.1, "17:00": 0.4, "21:00": 0.3},
}
PERSONAL = {
    "游戏": {"明日方舟": 20, "终末地": 20, "Steam游戏库": 15}
    | dict.fromkeys(("Steam促销", "Steam新游戏", "Steam近期榜单", "游戏二创"), 10),
    "新闻": {"科技新闻": 20, "奇闻轶事": 20, "园林行业新闻": 10, "游戏行业新闻": 10}
    | dict.fromkeys(("AI新闻", "数码产品新闻", "游戏开发新闻"), 15),
}


def step(hb, name, *arguments, now=None, seed=1, dry_run=True):
    options = Options(str(hb.home), now or hb.now, seed, dry_run=dry_run)
    outcome = attempt(options, name, lambda run: chain.alone(run, name, *arguments)).outcome
    assert isinstance(outcome, Go | Hold), outcome
    return outcome


def draws(hb, count):
    return [step(hb, "topic", seed=seed).fields for seed in range(count)]


def assert_shares(seen, weights):
    """Each count is within 3.5 standard deviations of its weight's share."""
    counts, total = Counter(seen), sum(weights.values())
    assert set(counts) <= set(weights)
    for name, weight in weights.items():
        expected = len(seen) * weight / total
        assert abs(counts[name] - expected) <= 3.5 * math.sqrt(expected * (1 - weight / total)), (name, counts)


@pytest.fixture(autouse=True)
def in_utc(hb):
    hb.configure('timezone = "UTC"\n')


def settings(hb, text):
    hb.configure('timezone = "UTC"\n' + text)


@pytest.mark.parametrize("names", NODES, ids=lambda names: names[0])
def test_every_bucket_has_the_latest_nodes_probability(hb, names):
    settings(hb, ALL_DAY)
    for slot in range(48):
        hour, minute = divmod(slot * 30, 60)
        bucket = f"{hour:02}:{minute:02}"
        wanted = [0, *(chance for node, chance in NODES[names].items() if node <= bucket)][-1]
        fields = step(hb, "roll", names[slot % 2], now=f"2027-03-08 {hour:02}:{minute + 29}:59").fields
        assert (fields["mode"], fields["time_bucket"], fields["probability"]) == (names[0], bucket, wanted)


@pytest.mark.parametrize("names", NODES, ids=lambda names: names[0])
def test_triggers_match_the_table(hb, names):
    for node, chance in NODES[names].items():
        rolls = [step(hb, "roll", names[0], now=f"2027-03-08 {node}", seed=seed) for seed in range(200)]
        assert all(isinstance(roll, Go) == (roll.fields["random_roll"] < chance) for roll in rolls)
        assert_shares([isinstance(roll, Go) for roll in rolls], {True: chance, False: 1 - chance})


@pytest.mark.parametrize(
    ("text", "probability"),
    [
        ("[timing]\ncoefficient = 0.5\n[modes.default]\ncoefficient = 0.4\n", 0.14),
        ("[timing]\ncoefficient = 3\n", 1),
        ("[timing]\ncoefficient = 0\n", 0),
        (TABLE + '[limits]\nposture = "hushed"\n', 0.35),
        (TABLE + '[limits]\nposture = "attentive"\n', 0.7),
        ('[modes."默认"]\ntone = "dry"\n', 0.7),
        ('[modes."默认"]\ntime_buckets = { "18:00" = 0.9 }\n', 0),
        ('[modes.default]\ntime_buckets = { "20:00" = 0.9, "16:00" = 0.2, "9:00" = 0.3 }\n', 0.2),
        # The bucket is 17:00, which is before this node.
        ('[modes.default]\ntime_buckets = { "09:00" = 0.3, "17:10" = 0.9 }\n', 0.3),
    ],
)
def test_probability_is_the_base_times_its_factors(hb, text, probability):
    settings(hb, text)
    assert hb.json("roll")["probability"] == pytest.approx(probability)


def test_own_mode_joins_the_built_in_ones(hb):
    settings(hb, '[modes.sleepy]\ntime_buckets = { "10:00" = 0.25 }\n')
    assert [step(hb, "roll", mode).fields["probability"] for mode in ("sleepy", "warm")] == [0.25, 0.8]


def test_roll_equal_to_the_probability_does_not_trigger(hb):
    thrown = step(hb, "roll").fields["random_roll"]
    for chance, code in [(thrown, 1), (thrown + 0.0001, 0)]:
        settings(hb, ALWAYS.replace("= 1", f"= {chance}"))
        hb("roll", "--dry-run", code=code)


def test_seeded_dice_repeat_within_a_slot_and_differ_by_seed_and_slot(hb):
    def thrown(time, seed):
        return hb.json("roll", "--dry-run", "--seed", seed, now=f"2027-03-08 {time}")["random_roll"]

    assert thrown("17:00", 0) == thrown("17:29", 0)
    assert len({thrown("17:00", 0), thrown("17:30", 0), thrown("17:00", 1)}) == 3


def test_unseeded_dice_vary(hb):
    del hb.variables["HEARTBEAT_SEED"]
    assert len({hb.json("roll", "--dry-run")["random_roll"] for _ in range(4)}) > 1


def test_built_in_majors_and_styles_match_their_weights(hb):
    settings(hb, 'language = "zh"\n')
    drawn = draws(hb, 600)
    assert_shares([one["major"] for one in drawn], {"游戏": 20, "新闻": 20, "体育": 15, "文化": 15, "日常": 10})
    assert_shares([one["style"] for one in drawn], {"ask": 30, "share": 70})
    # The topic's dice must not be the roll's, or triggered rolls would favour the first majors.
    lucky = [
        one["major"] for seed, one in enumerate(drawn[:300]) if step(hb, "roll", seed=seed).fields["random_roll"] < 0.4
    ]
    assert_shares(lucky, {"游戏": 20, "新闻": 20, "体育": 15, "文化": 15, "日常": 10})


def test_personal_table_matches_its_weights(hb):
    example = (PROJECT / "examples/personal-topics.toml").read_text()
    assert {major: topic["subs"] for major, topic in tomllib.loads(example)["topics"].items()} == PERSONAL
    hb.configure(example)
    shares = {(major, sub): subs[sub] / sum(subs.values()) for major, subs in PERSONAL.items() for sub in subs}
    assert_shares([(one["major"], one["sub"]) for one in draws(hb, 900)], shares)


def test_major_is_drawn_before_its_subs_and_zero_weights_never_come_up(hb):
    settings(
        hb,
        "[style]\nask = 3\nshare = 1\n[topics.a]\nweight = 3\nsubs = { tiny = 0.1, never = 0 }\n"
        "[topics.b]\nweight = 1\nsubs = { huge = 900 }\n[topics.c]\nweight = 0\nsubs = { unseen = 5 }\n",
    )
    drawn = draws(hb, 200)
    assert_shares([one["sub"] for one in drawn], {"tiny": 3, "huge": 1})
    assert_shares([one["style"] for one in drawn], {"ask": 3, "share": 1})


def test_pair_sent_today_is_left_out_of_the_draw_until_tomorrow(hb):
    settings(hb, "[topics.a]\nsubs = { likely = 1000000, rare = 1 }\n")
    hb("record", "a", "likely", "Hi.", now="2027-03-08 09:00", code=0)
    assert {one["sub"] for one in draws(hb, 20)} == {"rare"}
    assert step(hb, "topic", now="2027-03-09 09:00").fields["sub"] == "likely"


def test_roulette_never_asks_while_hushed(hb):
    settings(hb, '[limits]\nposture = "hushed"\n[style]\nask = 99\nshare = 1\n')
    assert {one["style"] for one in draws(hb, 20)} == {"share"}


def scored(hb, now=None):
    return step(hb, "roll", now=now).fields


@pytest.mark.parametrize(("posture", "threshold"), [("daily", 0.72), ("attentive", 0.55), ("hushed", 0.85)])
def test_score_speaks_when_the_sum_passes_the_postures_threshold(hb, posture, threshold):
    settings(hb, f'{SCORE}[limits]\nposture = "{posture}"\n')
    hb("heard", "the bus was on time", now="2027-03-08 09:00", code=0)
    spoke = set()
    for now in (f"2027-03-{day:02} {hour}:15" for day in (8, 9, 12) for hour in (11, 14, 17, 21)):
        outcome = step(hb, "roll", now=now)
        trust, need, openness, cost = (outcome.fields[term] for term in ("trust", "need", "openness", "cost"))
        assert all(0 <= term <= 1 for term in (trust, need, openness))
        score = 0.3 * trust + 0.4 * need + 0.2 * openness - 0.6 * cost
        assert outcome.fields["score"] == pytest.approx(score, abs=0.001)
        assert isinstance(outcome, Go) == (score > threshold)
        spoke.add(score > threshold)
    assert spoke == ({False} if posture == "hushed" else {False, True})


def test_score_throws_no_dice_and_logs_its_verdict(hb):
    settings(hb, SCORE)
    assert hb.json("roll", now="2027-03-08 09:15", code=1)["reason"] == "score"
    hb("run", code=0)
    logged = [json.loads(line) for line in hb.log("probability")]
    assert [(one["random_roll"], one["message_sent"]) for one in logged] == [(None, False), (None, True)]


@pytest.mark.parametrize(("time", "messages", "cost"), [("15:00", 9, 0.5), ("15:00", 10, 0.4), ("23:30", 1, 1.8)])
def test_score_cost_by_hour_and_burst_fades_with_silence(hb, time, messages, cost):
    rows = [
        {"role": "user", "content": f"platform {n}", "timestamp": f"2027-03-08T{time}:0{n}Z"} for n in range(messages)
    ]
    hb.configure("".join(json.dumps(row) + "\n" for row in rows), "chat.jsonl")
    settings(hb, f'{SCORE}{ALL_DAY}idle = "0m"\n[[sources]]\ntype = "jsonl"\npath = "chat.jsonl"\n')
    first, later = scored(hb, f"2027-03-08 {time}:10"), scored(hb, f"2027-03-09 {time}")
    assert first["cost"] == pytest.approx(cost, abs=0.005)
    assert later["cost"] < first["cost"] and later["need"] > first["need"]


def test_score_is_cut_in_working_hours_unless_the_user_has_just_written(hb):
    hb("heard", "the bus was on time", code=0)
    scores = []
    for hours in ("[]", '"09:00-18:00"'):
        settings(hb, f'{SCORE}working_hours = {hours}\n[limits]\nidle = "0m"\n')
        scores.append([scored(hb, f"2027-03-{now}")["score"] for now in ("08 17:20", "10 17:20", "10 18:00")])
    assert [cut / whole for whole, cut in zip(*scores, strict=True)] == pytest.approx([1, 0.3, 1], abs=0.001)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_built_in_sub_has_four_openers_in_each_style(hb, language):
    settings(hb, f'language = "{language}"\n')
    topics = hb.json("config", "show", code=0)["settings"]["topics"]
    openers = tomllib.loads((PROJECT / f"heartbeat/language/{language}/openers.toml").read_text())
    assert len(topics) == 5 and all(len(topic["subs"]) >= 5 for topic in topics.values())
    for sub in (sub for topic in topics.values() for sub in topic["subs"]):
        for style in ("ask", "share"):
            texts = set(openers[sub][style])
            assert len(texts) >= 4, (sub, style)
            assert all(text.isascii() == (language == "en") for text in texts), texts
            assert all(text.endswith(("?", "？")) == (style == "ask") for text in texts), texts


def week_of_messages(hb, days):
    return [hb.json("run", now=f"2027-03-{8 + day:02} 17:15", code=0)["text"] for day in range(days)]


@pytest.mark.parametrize(
    ("language", "sub", "never"),
    [("en", "films", "ask"), ("zh", "电影", "share"), ("en", "bonsai", "share"), ("zh", "明日方舟", "ask")],
)
def test_no_opener_is_reused_within_a_week(hb, language, sub, never):
    settings(hb, f'language = "{language}"\n{ALWAYS}[style]\n{never} = 0\n[topics.a]\nsubs = {{ "{sub}" = 1 }}\n')
    texts = week_of_messages(hb, 7)
    assert len(set(texts)) == 7
    # Only a built-in topic has thoughts to share, and four of them.
    shared = 4 if (never, sub) == ("ask", "films") else 0
    assert [text.endswith(("?", "？")) for text in texts] == [False] * shared + [True] * (7 - shared)
    assert sub in ("films", "电影") or all(sub in text for text in texts)


def test_own_openers_come_first_and_return_after_a_week(hb):
    own = ["The maple could do with a look.", "Fancy some pruning?"]
    settings(hb, f"{ALWAYS}[topics.garden]\nsubs = {{ bonsai = {{ openers = {json.dumps(own)} }} }}\n")
    texts = week_of_messages(hb, 3)
    assert set(texts[:2]) == set(own) and "bonsai" in texts[2]
    assert hb.json("run", now="2027-03-15 17:45", code=0)["text"] == texts[0]
