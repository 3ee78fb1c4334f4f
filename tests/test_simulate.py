from datetime import datetime, timedelta
from random import Random

import pytest

START = datetime(2027, 3, 8)


def simulate(hb, *arguments):
    return hb("simulate", *arguments, "--json", code=0).json


def activity(path, times):
    path.write_text("".join(f"{at:%Y-%m-%dT%H:%M:%S}\n" for at in sorted(times)))
    return path


def evenings(days, seed=1, first=0):
    dice = Random(seed)
    return [
        START + timedelta(days=day, hours=dice.gauss(20, 1.2), seconds=dice.randrange(60))
        for day in range(first, days)
        for _ in range(dice.randint(1, 3))
    ]


def day_of(send):
    return (datetime.fromisoformat(send["at"][:10]) - START).days


def test_it_leaves_the_home_untouched_and_reaches_nothing(hb, webhook, model, serve):
    feed = serve("")
    hb.configure(f'news.feeds = ["{feed.url}"]\n{webhook.settings}{model.settings}')
    hb("heard", "hello", code=0)
    before = hb.files()
    forecast = simulate(hb, "--days", 5)
    assert forecast["messages"] == len(forecast["sends"]) == sum(forecast["hours"]) == sum(forecast["topics"].values())
    assert forecast["messages"] + sum(forecast["silences"].values()) == 5 * 48
    assert forecast["prompt_tokens_per_day"] > 500
    assert hb.files() == before
    assert webhook.requests == model.requests == feed.requests == []


def test_it_makes_no_home(hb):
    assert "messages a day" in hb("simulate", "--days", 2, code=0).out
    assert not hb.home.exists()


def test_it_decides_as_the_real_commands_do(hb, tmp_path):
    words = sorted(at.replace(microsecond=0) for at in [START + timedelta(hours=8), *evenings(4)])
    schedule = "15 9-22 * * *"
    forecast = simulate(hb, "--activity", activity(tmp_path / "times", words), "--schedule", schedule)
    sends = []
    for tick in (START + timedelta(days=day, hours=hour, minutes=15) for day in range(4) for hour in range(9, 23)):
        while words and words[0] <= tick:
            hb("heard", "something", now=words.pop(0), code=0)
        if (ran := hb.json("run", now=tick))["outcome"] == "go":
            sends.append((f"{tick.isoformat()}+00:00", ran["major"], ran["sub"], ran["style"]))
    assert len(sends) >= 3
    assert sends == [(one["at"], one["major"], one["sub"], one["style"]) for one in forecast["sends"]]


def test_changing_a_replays_future_changes_no_earlier_send(hb, tmp_path):
    mornings = [at - timedelta(hours=10) for at in evenings(30, seed=2, first=16)]
    runs = [
        simulate(hb, "--activity", activity(tmp_path / "times", evenings(15) + future))["sends"]
        for future in (evenings(30, first=16), mornings)
    ]
    early = [[(one["at"], one["sub"]) for one in sends if day_of(one) < 16] for sends in runs]
    assert len(early[0]) > 10
    assert early[0] == early[1]
    assert runs[0] != runs[1]


def test_the_learned_policy_finds_a_replayed_persons_hours(hb, tmp_path):
    forecast = simulate(hb, "--activity", activity(tmp_path / "times", evenings(40)), "--compare", "table")
    assert forecast["answer_rate"] > 2 * forecast["compared"]["answer_rate"]
    assert forecast["messages_per_day"] >= 1


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_responsive_user_keeps_the_tables_volume(hb, seed):
    forecast = simulate(hb, "--persona", "responsive", "--compare", "table", "--seed", seed)
    assert forecast["messages"] >= 0.9 * forecast["compared"]["messages"]


def test_a_picky_user_gets_their_favourites_half_as_often_again(hb):
    def share(run):
        topics = [one["major"] for one in run["sends"] if one["major"] != "question"]
        return sum(major in forecast["favourites"] for major in topics) / len(topics)

    for seed in (1, 2, 3):
        forecast = simulate(hb, "--persona", "picky", "--days", 60, "--seed", seed)
        assert share(forecast) >= 1.5 * 30 / 80  # the two majors' share of the built-in weights


def test_changed_hours_are_followed_within_three_weeks(hb):
    sends = simulate(hb, "--persona", "drifting", "--days", 56)["sends"]

    def evening_share(days):
        hours = [int(one["at"][11:13]) for one in sends if day_of(one) in days]
        return sum(hour >= 17 for hour in hours) / len(hours)

    assert evening_share(range(14, 28)) < 0.3
    assert evening_share(range(42, 49)) > 0.7


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_someone_who_is_gone_gets_a_few_messages_and_then_none(hb, seed):
    sends = simulate(hb, "--persona", "gone", "--days", 60, "--seed", seed)["sends"]
    assert 0 < len(sends) <= 12
    assert day_of(sends[-1]) <= 30


def test_a_small_coefficient_is_not_made_up_for_by_learning(hb):
    usual = simulate(hb, "--persona", "night-owl")["messages"]
    hb.configure("timing.coefficient = 0.1")
    assert simulate(hb, "--persona", "night-owl")["messages"] < usual / 3


def test_two_settings_files_side_by_side(hb, tmp_path):
    (other := tmp_path / "other.toml").write_text("limits.daily_cap = 1")
    forecast = simulate(hb, "--days", 7, "--compare", other)
    assert forecast["compared"]["messages"] <= 7 < forecast["messages"]
    assert str(other) in hb("simulate", "--days", 2, "--compare", other).out


def test_times_as_people_save_them_replay_alike(hb, tmp_path):
    clean = activity(tmp_path / "clean", evenings(6))
    (saved := tmp_path / "saved").write_text("\ufeff" + clean.read_text().replace("T", " ").replace("\n", "\r\n\r\n"))
    assert simulate(hb, "--activity", saved) == simulate(hb, "--activity", clean)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--persona", "owl"], "--persona"),
        (["--days", "0"], "--days"),
        (["--policy", "best"], "--policy"),
        (["--schedule", "hourly"], "cron schedule"),
        (["--schedule", "* * * * *", "--days", "3000"], "200,000 ticks"),
        (["--activity", __file__], "line 1"),
        (["--compare", "missing.toml"], "missing.toml"),
    ],
)
def test_wrong_usage_names_its_cause(hb, arguments, cause):
    assert cause in hb("simulate", *arguments, code=2).err


def test_the_learned_factor_starts_at_one_and_is_explained_later(hb):
    assert hb.json("roll", "--dry-run", "--force")["policy_factor"] == 1
    for at in evenings(5):
        hb("heard", "something", now=at.replace(microsecond=0), code=0)
    assert "seldom around" in hb("roll", "--dry-run", now="2027-03-13 12:15").out
    hb("run", now="2027-03-13 12:15", code=1)
    assert "seldom around" in hb("why", now="2027-03-13 12:20").out
    hb.configure('[modes.default]\ntime_buckets = { "09:00" = 0.5, "17:00" = 0 }')
    assert hb.json("roll", now="2027-03-13 19:15")["probability"] == 0
