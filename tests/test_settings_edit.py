"""Writing settings: `config set`, `init` and `import`."""

import json
import os
import pty
import select
import subprocess
import tomllib

import pytest

from tests.support.command import SCRIPT

COMMENTED = '# my settings\nlanguage = "zh"  # 中文\n\n[limits]\n# not too many\ndaily_cap = 5  # a day\n'
CALM = {"09:00": 0.05, "12:00": 0.1, "17:00": 0.4, "21:00": 0.3}


def written(hb):
    return tomllib.loads((hb.home / "heartbeat.toml").read_text())


def test_set_changes_one_value_keeps_comments_and_a_backup(hb):
    hb.configure(COMMENTED)
    for _ in range(2):  # Setting it again must not replace the backup.
        hb("config", "set", "limits.daily_cap", 0, code=0)
        assert hb.files()["heartbeat.toml"].decode() == COMMENTED.replace("= 5", "= 0")
        assert hb.files()["heartbeat.toml.bak"].decode() == COMMENTED
    assert hb.json("gate")["reason"] == "cap"


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("enabled", "false", False),
        ("timezone", "Asia/Shanghai", "Asia/Shanghai"),
        ("timing.coefficient", "0.5", 0.5),
        ("limits.active_hours", "10:00-22:00", "10:00-22:00"),
        ("limits.active_hours", '["10:00-12:00", "18:00-22:00"]', ["10:00-12:00", "18:00-22:00"]),
        ("limits.active_hours.sat", "10:00-22:00", "10:00-22:00"),
        ("safety.message", 'Call "home" # 现在\nenabled = false', 'Call "home" # 现在\nenabled = false'),
    ],
)
def test_set_takes_values_as_they_are_typed(hb, key, typed, value):
    hb.configure(COMMENTED)
    hb("config", "set", key, typed, code=0)
    found = written(hb)
    for part in key.split("."):
        found = found[part]
    assert found == value


def test_setting_one_weekdays_hours_keeps_the_other_days(hb):
    hb.configure('[limits]\nactive_hours = "09:00-23:00"\n')
    hb("config", "set", "limits.active_hours.sat", "11:00-23:00", code=0)
    assert hb.json("gate")["reason"] is None


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["limits.daily_cap", "many"], 2, "limits.daily_cap"),
        (["limits.daly_cap", "3"], 2, "daily_cap"),
        (["limits.idle", "1h", "style.ask", "lots"], 2, "style.ask"),
        (["channel.type", "webhook"], 2, "channel.url"),
        (["language.code", "en"], 2, "language"),
        (["limits.daily_cap"], 2, "KEY VALUE"),
        (["", "3"], 2, "limits.daily_cap"),
        (["limits.daily_cap", "many", "--dry-run"], 2, "limits.daily_cap"),
        (["limits.daily_cap", "3", "--dry-run"], 0, "limits.daily_cap"),
    ],
)
def test_refused_or_dry_set_changes_nothing(hb, words, code, said):
    hb.configure(COMMENTED)
    ran = hb("config", "set", *words, code=code)
    assert said in (ran.err if code else ran.out)
    assert hb.files() == {"heartbeat.toml": COMMENTED.encode()}


def test_set_mends_a_broken_file_one_key_at_a_time(hb):
    hb.configure('[limits]\ndaily_cap = -1\nidle = "soon"\n')
    hb("config", "set", "limits.daily_cap", 3, code=0)
    hb("config", "set", "limits.idle", "1h", code=0)
    hb("gate", code=0)


def test_set_of_one_topic_or_node_keeps_the_built_in_ones(hb):
    hb.configure(COMMENTED)
    topics = hb.json("config", "show")["settings"]["topics"]
    hb("config", "set", 'topics.游戏.subs."Web 2.0"', 25, "modes.calm.time_buckets.9:00", 0.2, code=0)
    topics["游戏"]["subs"]["Web 2.0"] = 25
    settings = hb.json("config", "show")["settings"]
    assert settings["topics"] == topics
    assert settings["modes"]["冷静"]["time_buckets"] == CALM | {"09:00": 0.2}


def test_set_changes_the_channel_with_its_keys_in_one_go(hb, webhook):
    hb.configure('[channel]\ntype = "command"\ncommand = ["false"]\n')
    hb("config", "set", "channel.url", webhook.url, "channel.type", "webhook", code=0)
    hb("send", "Rain at five.", code=0)
    assert webhook.texts() == ["Rain at five."]


def test_set_takes_a_groups_negative_chat_id(hb, webhook):
    hb.configure(f'[channel]\ntype = "telegram"\nbase_url = "{webhook.url}"\ntoken = "plum"\nchat_id = "424242"\n')
    hb("config", "set", "channel.chat_id", "-100424242", code=0)
    assert str(written(hb)["channel"]["chat_id"]) == "-100424242"


def test_set_writes_through_a_link_to_a_file_saved_on_windows(hb, tmp_path):
    target, saved = tmp_path / "dotfile.toml", ("\ufeff" + COMMENTED.replace("\n", "\r\n")).encode()
    target.write_bytes(saved)
    hb.home.mkdir()
    (hb.home / "heartbeat.toml").symlink_to(target)
    hb("config", "set", "limits.daily_cap", 3, code=0)
    assert "daily_cap = 3  # a day" in target.read_text() and hb.files()["heartbeat.toml.bak"] == saved


@pytest.mark.parametrize("language", ["en", "zh"])
def test_init_writes_a_short_commented_starter_that_works(hb, language):
    hb("init", "--language", language, env={"TZ": "Europe/Berlin"}, code=0)
    files = hb.files()
    assert b"# " in files["heartbeat.toml"] and files["heartbeat.toml"].count(b"\n") < 40
    assert (written(hb)["language"], written(hb)["timezone"]) == (language, "Europe/Berlin")
    for text in (files["persona.md"], files["rules.md"], hb.json("run", "--force", code=0)["text"]):
        assert text and text.isascii() == (language == "en")


def test_init_never_overwrites_and_fills_in_what_is_missing(hb):
    hb.configure(COMMENTED)
    hb.configure("", "persona.md")
    hb.configure("A=1\n", ".env")
    before = hb.files()
    assert "heartbeat.toml" in hb("init", "--language", "en", "--set", "limits.daily_cap=1", code=0).out
    after = hb.files()
    assert not after.pop("rules.md").isascii() and after == before


def test_init_with_flags_sets_everything_up(hb, webhook, model):
    flags = ["--timezone", "Asia/Tokyo", "--channel", "webhook", "--set", f"channel.url={webhook.url}/in?a=b"]
    flags += ["--model-url", f"{model.url}/v1", "--model-name", "small", "--interests", "bonsai, 围棋，chess"]
    hb("init", *flags, code=0)
    assert webhook.requests == model.requests == []
    assert ["bonsai", "围棋", "chess"] in [list(topic["subs"]) for topic in written(hb)["topics"].values()]
    hb("run", "--force", code=0)
    assert model.requests[0].json["model"] == "small" and webhook.requests[0].query == {"a": "b"}
    assert "+09:00 " in hb.log("events")[0]


@pytest.mark.parametrize(
    ("flags", "code"),
    [(["--dry-run"], 0), (["--language", "fr"], 2), (["--timezone", "Mars"], 2), (["--channel", "webhook"], 2)],
)
def test_dry_or_refused_init_writes_nothing(hb, flags, code):
    hb("init", *flags, code=code)
    assert not hb.home.exists()


def init_on_a_terminal(hb, dialogue, *flags):
    """Types each answer once its prompt has appeared. Returns the exit code and all that was shown."""
    master, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen([SCRIPT, "init", *flags], env=hb.environment(), start_new_session=True, **streams)
    shown = b""
    try:
        for prompt, answer in dialogue:
            start = len(shown)
            while prompt.encode() not in shown[start:] or not shown.endswith(b": "):
                assert select.select([master], [], [], 60)[0], shown.decode()
                shown += os.read(master, 4096)
            os.write(master, answer.encode())
        code = process.wait(60)
        while select.select([master], [], [], 0.1)[0]:
            shown += os.read(master, 4096)
        return code, shown.decode()
    finally:
        process.kill()
        os.close(master)
        os.close(terminal)


def test_init_on_a_terminal_asks_again_after_a_slip_and_ends_with_a_test_message(hb, webhook, model):
    dialogue = [
        ("Language", "\n"),
        ("zone", "Mars\n"),
        ("is not a time zone", "Osaka\n"),
        ("messages go", "webhook\n"),
        ("url", f"{webhook.url}\n"),
        ("hear you", "\n"),
        ("base_url", f"{model.url}/v1\n"),
        ("name", "small\n"),
        ("api_key", "plum-orchard-77\n"),
        ("interests", "bonsai\n"),
        ("news come from", "\n"),
    ]
    code, shown = init_on_a_terminal(hb, dialogue)
    assert code == 0 and len(webhook.texts()) == 1 and hb.log("sent_content") == []
    assert written(hb)["timezone"] == "Asia/Tokyo"
    assert "plum" not in shown and [name for name, data in hb.files().items() if b"plum" in data] == [".env"]
    hb("run", "--force", code=0)
    assert model.requests[-1].headers["authorization"] == "Bearer plum-orchard-77"


def test_init_on_a_terminal_asks_nothing_when_it_has_flags(hb):
    assert init_on_a_terminal(hb, [], "--language", "zh")[0] == 0
    assert written(hb)["language"] == "zh"


def test_init_given_up_half_way_writes_nothing(hb):
    code, shown = init_on_a_terminal(hb, [("Language", "zh\n"), ("时区", "\x04")])
    assert code not in (0, 1) and "Traceback" not in shown and not hb.home.exists()


def modes_file(hb, content):
    path = hb.home.parent / "modes.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content, ensure_ascii=False), "utf-8-sig")
    return path


@pytest.mark.parametrize(
    "buckets",
    [{"09:00": 0.2, "17:00": 0.9}, [{"time": "17:00", "probability": 0.9}, {"time": "9:00", "probability": 0.2}]],
)
def test_import_adds_modes_and_replaces_the_nodes_of_known_ones(hb, buckets):
    hb.configure(COMMENTED + '[modes.calm]\ntone = "dry"\n')
    hb(
        "import",
        modes_file(hb, [{"mode_name": name, "time_buckets": buckets} for name in ("冷静", "v1.5 夜猫")]),
        code=0,
    )
    for mode, chance in [("calm", 0.9), ("v1.5 夜猫", 0.9), ("warm", 0.8)]:
        assert hb.json("roll", mode, "--dry-run", now="2027-03-08 21:15")["probability"] == chance
    assert hb.json("config", "show")["settings"]["modes"]["冷静"]["tone"] == "dry"
    assert hb.files()["heartbeat.toml"].decode().startswith(COMMENTED)


GOOD = {"mode_name": "sleepy", "time_buckets": {"09:00": 0.2}}


@pytest.mark.parametrize(
    ("content", "flags", "code", "said"),
    [
        ([GOOD], ["--dry-run"], 0, "sleepy"),
        ("[{", [], 2, "JSON"),
        ([], [], 2, "mode_name"),
        ([GOOD, {"mode_name": "bare"}], [], 2, "mode 2"),
        ([GOOD, GOOD], [], 2, "twice"),
        ([GOOD, {"mode_name": "eager", "time_buckets": {"09:00": 70}}], [], 2, "0 to 1"),
        ([{"mode_name": "eager", "time_buckets": {"25:00": 0.5}}], [], 2, "25:00"),
    ],
)
def test_refused_or_dry_import_changes_nothing(hb, content, flags, code, said):
    hb.configure(COMMENTED)
    ran = hb("import", modes_file(hb, content), *flags, code=code)
    assert said in (ran.err if code else ran.out)
    assert hb.files() == {"heartbeat.toml": COMMENTED.encode()}


def test_unset_brings_the_default_back(hb, model):
    hb.configure(model.settings)
    hb("config", "unset", "models.default", code=0)
    assert hb.json("config", "show")["settings"]["models"] == {}
    assert hb("config", "unset", "news.feeds", code=0).out.startswith("UNCHANGED")


def test_likely_slips_are_pointed_out(hb):
    assert '"limits.daily_cap"' in hb("config", "set", "daily_cap", "3", code=2).err
    assert "new topic" in hb("config", "set", "topics.sport.weight", "0", code=0).out
    assert "keeps its names" in hb("config", "set", "language", "zh", code=0).out
