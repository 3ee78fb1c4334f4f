"""run --all: one tick for each person."""

import json
import threading

import pytest

from tests.support.command import ALWAYS
from tests.support.server import DROP, HANG, Answer, completion

QUIET = '[limits]\nactive_hours = "09:00-12:00"\n'
DATE = "<pubDate>Mon, 08 Mar 2027 12:00:00 GMT</pubDate>"
ITEM = f"<item><title>Bees return to the valley</title><link>https://example.com/bees</link>{DATE}</item>"
FEED = f'<rss version="2.0"><channel><title>News</title>{ITEM}</channel></rss>'


def settle(hb, home=ALWAYS, **people):
    hb.configure(home)
    for name, text in people.items():
        hb.configure(text, f"people/{name}/heartbeat.toml")


def crowd(size, text):
    return {f"p{number:02}": text for number in range(size)}


def reached(webhook):
    return sorted(request.json["person"] for request in webhook.requests)


def test_the_summary_counts_sends_and_holds_and_leaves_the_owner_out(hb, webhook):
    settle(hb, ALWAYS + webhook.settings, first=webhook.settings, second=QUIET, third=QUIET, fourth="enabled = false")
    assert hb("run", "--all") == (0, "SWEPT 4: 1 sent, 3 held (quiet 2, off 1), 0 failed\n", "")
    assert reached(webhook) == ["first"]
    assert " hold quiet " in hb.log("events", "second")[0]


def test_json_is_one_object_with_each_outcome_even_for_the_console(hb):
    settle(hb, first="", second=QUIET)
    swept = hb.json("run", "--all")
    assert [swept[key] for key in ("outcome", "sent", "held", "failed", "reasons")] == ["go", 1, 1, 0, {"quiet": 1}]
    assert hb.log("sent_content", "first")[0].endswith(swept["people"]["first"]["text"])
    assert swept["people"]["second"]["outcome"] == "hold"


def test_json_says_when_a_persons_hold_ends(hb):
    settle(hb, first=QUIET)
    assert hb.json("run", "--all")["people"]["first"].get("until") == "2027-03-09T09:00:00+00:00"


def test_a_sweep_in_which_everyone_holds_exits_0(hb):
    settle(hb, first=QUIET)
    assert hb("run", "--all", code=0).err == ""


def test_a_dry_sweep_changes_and_delivers_nothing(hb, webhook):
    settle(hb, first=webhook.settings)
    before = hb.files()
    assert "1 would be sent" in hb("run", "--all", "--dry-run", code=0).out
    assert (hb.files(), webhook.requests) == (before, [])


@pytest.mark.parametrize(
    "arguments", [("--all", "--person", "first"), ("--deadline", "1m"), ("--all", "--deadline", "x")]
)
def test_options_that_do_not_fit_are_refused(hb, webhook, arguments):
    settle(hb, ALWAYS + webhook.settings, first=webhook.settings)
    hb("run", *arguments, code=2)
    assert webhook.requests == []


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        ("heartbeat.toml", "not toml", "config"),
        ("heartbeat.toml", 'channel = { type = "webhook", url = "{refusing}" }', "refused"),
        ("heartbeat.toml", 'sources = [{ type = "command", command = ["false"] }]', "source"),
        ("heartbeat.toml", 'models.default = { base_url = "{refusing}", name = "stand-in" }', "model"),
        ("state.db", "not a ledger", "ledger"),
        ("logs", "a file in the folder's place", "disk"),
    ],
    ids=lambda value: value if value.isalpha() else "",
)
def test_one_persons_failure_stops_no_other(hb, webhook, serve, file, text, reason):
    settle(hb, first=webhook.settings, third=webhook.settings)
    hb.configure(text.replace("{refusing}", serve(Answer("no", 403)).url), f"people/second/{file}")
    ran = hb("run", "--all", "--json", code=3)
    assert (ran.json["outcome"], ran.json["failed"], ran.json["people"]["second"]["reason"]) == ("failed", 1, reason)
    assert [line.split(": ")[1] for line in ran.err.splitlines()] == ["second"]
    assert reached(webhook) == ["first", "third"]


def test_a_stray_folder_stops_nobody(hb, webhook):
    settle(hb, first=webhook.settings, **{"first copy": webhook.settings})
    assert "first copy" in hb("run", "--all", code=3).err
    assert reached(webhook) == ["first"]


def test_overlapping_sweeps_write_to_each_person_once(hb, webhook):
    settle(hb, **(people := crowd(12, webhook.settings)))
    assert [running.wait().code for running in [hb.start("run", "--all") for _ in range(3)]] == [0, 0, 0]
    assert reached(webhook) == list(people)
    assert {len(hb.log("sent_content", name)) for name in people} == {1}


def test_each_person_has_dice_of_their_own_and_a_seed_repeats_them(hb):
    settle(hb, **crowd(6, ""))
    swept = hb.json("run", "--all", "--dry-run")["people"]
    assert len({one["random_roll"] for one in swept.values()}) == 6
    assert hb.json("run", "--person", "p03")["random_roll"] == swept["p03"]["random_roll"]


def test_model_calls_overlap_but_not_without_bound(hb, model, webhook):
    inside, most, several = [], [], threading.Event()

    def answer(request):
        inside.append(request)
        most.append(len(inside))
        if len(inside) >= 8:
            several.set()
        several.wait(20)
        model.stopping.wait(0.5)
        inside.pop()
        return completion("A slow walk might be nice this week.")

    model.answer = answer
    settle(hb, ALWAYS + model.settings, **crowd(36, webhook.settings))
    assert hb.json("run", "--all")["sent"] == 36
    assert 8 <= max(most) <= 16


@pytest.mark.parametrize("answer", [FEED, DROP], ids=["live", "dead"])
def test_a_shared_feed_is_fetched_once(hb, webhook, serve, answer):
    feed = serve(answer)
    settle(hb, f'{ALWAYS}[topics.Nature.subs.Bees]\nfeeds = ["{feed.url}"]\n', **crowd(20, webhook.settings))
    hb("run", "--all", code=0)
    assert len(feed.requests) == 1
    assert ["example.com/bees" in text for text in webhook.texts()] == [answer is FEED] * 20


def test_the_deadline_ends_a_sweep_and_those_it_cut_off_keep_their_turn(hb, model, webhook):
    fine, model.answer = model.answer, HANG
    settle(hb, ALWAYS + model.settings, **crowd(20, webhook.settings))
    ran = hb("run", "--all", "--deadline", "1s", "--json", code=3)
    cut_off = [name for name, one in ran.json["people"].items() if one["reason"] == "deadline"]
    assert (ran.json["failed"], webhook.requests) == (20, [])
    assert cut_off
    assert all(" failed deadline " in hb.log("events", name)[-1] for name in cut_off)
    model.answer = fine
    hb("run", "--all", code=0)
    assert set(cut_off) <= set(reached(webhook))


def listing(hb, *rows):
    hb.configure("".join(json.dumps({"kind": "change"} | row) + "\n" for row in rows), "rows")
    return '[limits]\nsmall_talk = false\n[concerns]\ncommands = [["sh", "-c", "echo >> runs; cat rows"]]\n'


def titles(hb, name):
    return [one["title"] for one in hb.json("concern", "list", "--person", name)["concerns"]]


def test_the_homes_concern_command_runs_once_and_each_row_goes_to_its_person(hb, webhook):
    rows = [{"person": "first", "title": "Marmot"}, {"person": 424242, "title": "Pelican"}]
    rows += [{"title": "Walrus"}, {"person": "nobody", "title": "Axolotl"}]
    settle(hb, listing(hb, *rows), **dict.fromkeys(("first", "424242", "third"), webhook.settings))
    hb("run", "--all", code=0)
    said = sorted((request.json["person"], request.json["card"]["title"]) for request in webhook.requests)
    assert said == [("424242", "Pelican"), ("first", "Marmot")]
    assert (hb.home / "runs").read_text() == "\n"
    assert [titles(hb, name) for name in ("first", "424242", "third")] == [["Marmot"], ["Pelican"], []]
    assert any("nobody" in line for line in hb.log("events"))


def test_the_owners_own_tick_takes_only_the_rows_that_name_nobody(hb):
    settle(hb, listing(hb, {"person": "first", "title": "Marmot"}, {"title": "Walrus"}), first="")
    assert "Walrus" in hb("run", code=0).out
    assert titles(hb, "") == ["Walrus"]


def test_a_row_that_moves_to_another_person_is_done_for_the_first(hb):
    row = {"key": "ticket", "title": "Marmot"}
    settle(hb, listing(hb, row | {"person": "first"}), first=QUIET, second=QUIET)
    hb("run", "--all", code=0)
    listing(hb, row | {"person": "second"})
    hb("run", "--all", code=0)
    assert (titles(hb, "first"), titles(hb, "second")) == ([], ["Marmot"])


def test_a_broken_concern_command_closes_nobodys_concerns(hb):
    settle(hb, listing(hb, {"person": "first", "title": "Marmot"}), first=QUIET)
    hb("run", "--all", code=0)
    (hb.home / "rows").unlink()
    hb("run", "--all", code=0)
    assert titles(hb, "first") == ["Marmot"]
    assert any(" failed concerns " in line for line in hb.log("events", "first"))


def test_a_persons_own_command_cannot_address_another(hb):
    row = json.dumps({"kind": "change", "title": "Marmot", "person": "second"})
    settle(hb, QUIET, first=f"[concerns]\ncommands = [['echo', '{row}']]\n", second="")
    hb("run", "--all", code=0)
    assert (titles(hb, "first"), titles(hb, "second")) == ([], [])
