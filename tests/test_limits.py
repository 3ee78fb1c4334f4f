"""Every limit on size, just within and just beyond, with the command's memory capped."""

import gzip
import json
import resource
import sys

import pytest

from tests.support.server import Answer, completion

MB, KB64 = 1_000_000, 64 * 1024
MEMORY = 256 * 2**20
DEEP = "[" * 100_000 + "]" * 100_000
WORDS = json.dumps({"role": "user", "content": "on the train", "timestamp": "2027-03-08 17:00"})
ITEM = "<item><title>Bees return to the valley</title><link>https://example.com/bees</link></item>"
FEED = f'<rss version="2.0"><channel><title>News</title>{ITEM}</channel></rss>'

either_side = pytest.mark.parametrize("over", [0, 1], ids=["within", "beyond"])


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))


@pytest.fixture
def capped(hb):
    """The command under the cap. No limit may be found out by a crash."""

    def call(*arguments, **how):
        ran = hb(*arguments, prepare=cap_memory, **how)
        assert not [line for line in hb.log("events") if " crash " in line]
        return ran

    return call


def failures(hb):
    return " ".join(line for line in hb.log("events") if line.split()[2] in ("failed", "skipped"))


def _allocate():
    cap_memory()
    try:
        bytearray(MEMORY)
    except MemoryError:
        sys.exit(42)


def test_the_cap_is_real(hb):
    hb("status", prepare=_allocate, code=42)


@either_side
@pytest.mark.parametrize("name", ["heartbeat.toml", ".env", "persona.md", "rules.md"])
def test_a_file_of_the_home_may_hold_1_mb(hb, capped, model, name, over):
    hb.configure(model.settings)
    hb.configure(f"{model.settings if name.endswith('toml') else ''}#".ljust(MB + over), name)
    ran = capped("run", "--force", code=2 * over)
    assert (f"{name} is over 1 MB" in ran.err) == over


@pytest.mark.parametrize(("levels", "code"), [(12, 0), (13, 2), (100_000, 2)])
def test_settings_may_nest_12_levels(hb, capped, model, levels, code):
    lists = levels - 4
    hb.configure(f"{model.settings}extra.deep = {'[' * lists}1{']' * lists}\n")
    assert ("nested" in capped("gate", code=code).err) == bool(code)


@pytest.mark.parametrize(
    "text",
    ["a" + ".a" * 20_000 + " = 1", "limits.daily_cap = " + "9" * 5000],
    ids=["dotted key", "number"],
)
def test_absurd_settings_are_a_config_error(hb, capped, text):
    hb.configure(text)
    assert "heartbeat.toml" in capped("gate", code=2).err


@either_side
@pytest.mark.parametrize(
    ("command", "most"),
    [
        ("concern add change {}", 300),
        ("concern add change Title --key {}", 200),
        ("concern add change Title --detail {}", 1000),
        ("concern add change Title --url https://example.com --action {}", 60),
        ("concern add change Title --url https://example.com/{}", 2000 - len("https://example.com/")),
        ("memory add {}", 500),
        ("dedup {} Sub", 200),
        ("dedup Major {}", 200),
        ("people add {}", 64),
    ],
)
def test_a_typed_text_has_a_longest_length(capped, command, most, over):
    ran = capped(*command.format("x" * (most + over)).split(), code=2 * over)
    assert (str(2000 if most > 1000 else most) in ran.err) == over


@pytest.mark.parametrize(
    ("command", "within", "beyond"),
    [
        ("pause", "3660d", "3661d"),
        ("concern add due Title --every", "10m", "9m"),
        ("concern add payment Title --currency USD --amount", "9" * 15, "9" * 16),
        ("status --now", "2999-12-31 12:00", "3000-01-01 12:00"),
        ("status --now", "1971-01-01 12:00", "1970-12-31 12:00"),
    ],
)
def test_a_typed_value_has_a_range(capped, command, within, beyond):
    assert capped(*command.split(), beyond, code=2).err
    capped(*command.split(), within, code=0)


@either_side
@pytest.mark.parametrize(("command", "refusal"), [("send -", 1), ("record Major Sub -", 2)])
def test_a_message_may_hold_64_kb(hb, capped, command, refusal, over):
    text = ("好 ok " * KB64).encode()[: KB64 // 7 * 7].ljust(KB64 + over, b"k")
    capped(*command.split(), stdin=text, code=refusal * over)
    assert [line.endswith(text.decode()) for line in hb.log("sent_content")] == [True] * (1 - over)


@pytest.mark.parametrize(("size", "reason"), [(500, None), (KB64, "tactless"), (KB64 + 1, "too_long")])
def test_the_screen_reads_64_kb_and_passes_only_what_suits_a_chat(capped, size, reason):
    assert capped("screen", "--json", stdin=("a slow walk " * size)[:size]).json["reason"] == reason


@either_side
def test_heard_takes_5_mb(hb, capped, over):
    ran = capped("heard", "-", stdin="on the".ljust(5 * MB - 5 + over) + "train", code=2 * over)
    assert ("5 MB" in ran.err) == over
    assert hb.json("gate")["reason"] == (None if over else "idle")


@pytest.mark.parametrize(
    ("command", "code"),
    [("heard -", 2), ("send -", 1), ("screen", 1), ("record A B -", 2)],
)
def test_input_that_is_cut_at_the_limit_is_never_taken_for_the_whole(capped, command, code):
    capped(*command.split(), stdin="Hello.".ljust(6 * MB) + "The end.", code=code)


@either_side
def test_import_takes_100_modes(hb, capped, over):
    modes = [{"mode_name": f"mode{number}", "time_buckets": {"09:00": 0.1}} for number in range(100 + over)]
    capped("import", hb.configure(json.dumps(modes), "modes.json"), code=2 * over)
    assert (hb.home / "heartbeat.toml").exists() != over


@either_side
def test_a_transcripts_line_may_hold_5_mb(hb, capped, over):
    hb.configure('[[sources]]\ntype = "jsonl"\npath = "chat.jsonl"\n')
    hb.configure(WORDS.ljust(5 * MB - 1 + over) + "\n", "chat.jsonl")
    assert capped("gate", "--json").json["reason"] == (None if over else "idle")
    assert ("over 5 MB" in failures(hb)) == over


def test_a_line_larger_than_memory_is_passed_over(hb, capped):
    hb.configure('[[sources]]\ntype = "jsonl"\npath = "chat.jsonl"\n')
    with open(hb.home / "chat.jsonl", "wb") as file:
        file.seek(MEMORY)
        file.write(f"\n{DEEP}\n{WORDS}\n".encode())
    assert capped("gate", "--json").json["reason"] == "idle"


PRINTERS = {
    "source": ("sources = [{type = 'command', command = COMMAND}]", WORDS.replace("17:00", "09:00"), 20 * MB),
    "concerns": ("concerns.commands = [COMMAND]", '{"kind": "change", "title": "Bees"}', 10 * MB),
    "material": ("topics.Nature.subs.Bees.command = COMMAND", '{"title": "Bees return"}', MB),
}


@either_side
@pytest.mark.parametrize("role", PRINTERS)
def test_a_commands_output_has_a_largest_size(hb, capped, role, over):
    settings, row, most = PRINTERS[role]
    hb.configure(settings.replace("COMMAND", '["cat", "output"]'))
    hb.configure((row + f"\n{' ' * MB}" * 20)[: most + over], "output")
    capped("run", "--force", code=3 if over and role == "source" else 0)
    assert (f" failed {role} " in failures(hb)) == over


@pytest.mark.parametrize("script", ["yes", "yes >&2"], ids=["stdout", "stderr"])
@pytest.mark.parametrize("role", [*PRINTERS, "model"])
def test_a_command_that_prints_for_ever_is_stopped(hb, capped, role, script):
    settings = PRINTERS[role][0] if role in PRINTERS else "models.default.command = COMMAND"
    hb.configure('limits.timeout = "1s"\n' + settings.replace("COMMAND", json.dumps(["sh", "-c", script])))
    capped("run", "--force", code=3 if role in ("source", "model") else 0)
    assert f" failed {role} " in failures(hb)


def rows(count):
    return "".join(f'{{"kind": "change", "title": "Item {number}"}}\n' for number in range(count))


def test_5000_concerns_may_wait(hb, capped):
    hb.configure('concerns.commands = [["cat", "rows"]]')
    hb.configure(rows(5001), "rows")
    assert capped("gate", "--json").json["pending"] is None
    assert "5000 rows" in failures(hb)
    hb.configure(rows(5000), "rows")
    assert capped("gate", "--json").json["pending"] == "concern"
    hb.configure("")
    assert "5000" in capped("concern", "add", "change", "One more", code=3).err
    assert "Item" in capped("run", code=0).out
    capped("concern", "add", "change", "One more", code=0)


def padded(body, size, packed):
    data = (body if isinstance(body, str) else json.dumps(body)).encode().ljust(size)
    return Answer(gzip.compress(data, 1), headers={"Content-Encoding": "gzip"}) if packed else Answer(data)


SERVERS = {
    "model": ("models.default = {base_url = 'URL', name = 'stand-in'}", completion("A walk might be nice."), MB, 3),
    "material": ("topics.Nature.subs.Bees.feeds = ['URL']", FEED, 10 * MB, 0),
    "source": ("sources = [{type = 'ntfy', base_url = 'URL', topic = 'replies'}]", {"event": "open"}, 10 * MB, 3),
    "voice": ("voice = {base_url = 'URL', model = 'stand-in', voice = 'low'}", "OggS", 10 * MB, 0),
}


@pytest.mark.parametrize(("over", "packed"), [(0, False), (1, False), (1, True)], ids=["within", "beyond", "gzip"])
@pytest.mark.parametrize("role", SERVERS)
def test_a_servers_answer_has_a_largest_size(hb, capped, serve, webhook, role, over, packed):
    settings, body, most, code = SERVERS[role]
    hb.configure(f"{settings.replace('URL', serve(padded(body, most + over, packed)).url)}\n{webhook.settings}")
    capped("run", "--force", code=code * over)
    assert (f"over {most:,} bytes" in failures(hb)) if over else not failures(hb)


def test_a_small_answer_that_unpacks_to_more_than_memory_is_refused(hb, capped, model):
    once = gzip.compress(bytes(MEMORY), 1)
    model.answer = Answer(gzip.compress(once), headers={"Content-Encoding": "gzip, gzip"})
    hb.configure(model.settings)
    assert capped("run", "--force", "--json", code=3).json["reason"] == "model"


@either_side
def test_a_channels_answer_over_1_mb_confirms_nothing(hb, capped, webhook, over):
    webhook.answer = padded({"ok": True}, MB + over, packed=False)
    hb.configure(webhook.settings)
    assert capped("send", "Hello.", "--json", code=0).json["receipt"] == ("unknown" if over else "delivered")


@either_side
def test_a_text_over_4096_characters_goes_out_without_voice(hb, capped, webhook, over):
    hb.configure(f'voice.command = ["echo", "OggS"]\n{webhook.settings}')
    capped("send", "x" * (4096 + over), code=0)
    assert ("audio" in webhook.requests[0].json) != over


@pytest.mark.parametrize("role", ["model", "source"])
def test_an_endlessly_nested_answer_is_a_plain_failure(hb, capped, serve, role):
    hb.configure(SERVERS[role][0].replace("URL", serve(DEEP).url))
    assert capped("run", "--force", "--json", code=3).json["reason"] == role


@pytest.mark.parametrize("role", PRINTERS)
def test_an_endlessly_nested_row_spoils_no_other(hb, capped, role):
    settings, row, _ = PRINTERS[role]
    hb.configure(settings.replace("COMMAND", '["cat", "output"]'))
    hb.configure(f"{DEEP}\n{row}\n", "output")
    said = capped("run", "--force", code=0).out
    assert hb.json("probe")["lastUserMessageAt"] if role == "source" else "Bees" in said


def test_an_endlessly_nested_import_is_refused(hb, capped):
    assert "modes.json" in capped("import", hb.configure(DEEP, "modes.json"), code=2).err
