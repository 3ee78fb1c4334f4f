import gzip
from html.parser import HTMLParser

import pytest

from tests.support.server import completion

HOSTILE = '</p><script>alert(1)</script><img src=x onerror="alert(2)"> &amp; [bold]'


@pytest.fixture
def month(hb, model):
    """Three messages on a Monday and a Tuesday: one answered and brought up again, one disliked, one ignored."""
    usage = {"usage": {"prompt_tokens": 200, "completion_tokens": 9}}
    model.answer = lambda asked: completion("{}" if b"JSON only" in asked.body else "A slow walk is nice.") | usage
    hb.configure(model.settings)
    hb("heard", "hello", now="2027-03-08 08:00", code=0)
    hb("record", "culture", "films", "Seen any?", now="2027-03-08 12:15", code=0)
    hb("heard", "a few", now="2027-03-08 12:30", code=0)
    hb("run", now="2027-03-08 12:45", code=1)
    hb("heard", "about those films", now="2027-03-08 16:00", code=0)
    hb("record", "culture", "music", "Heard any?", now="2027-03-09 12:15", code=0)
    hb("feedback", "down", now="2027-03-09 15:00", code=0)
    hb("record", "<b>odd</b>", "text", HOSTILE, now="2027-03-09 19:15", code=0)
    hb("compose", "sports", "hiking", now="2027-03-09 19:20", code=0)
    for time in ("03:15", "03:45"):
        hb("run", now=f"2027-03-10 {time}", code=1)
    hb.now = "2027-03-10 09:00"


def test_the_figures(hb, month):
    report = hb.json("report")
    assert report["messages"] == 3
    assert report["tact"] == {"answered": 1, "answer_rate": 0.333, "negative_reactions": 1, "brought_up_again": 1}
    messages, answers = report["heat_map"].values()
    assert (messages[0][12], messages[1][12], messages[1][19], answers[0][12], sum(map(sum, answers))) == (1,) * 5
    assert [(one["major"], one["messages"], one["answer_rate"]) for one in report["topics"]] == [
        ("culture", 2, 0.5),
        ("<b>odd</b>", 1, 0),
    ]
    assert report["silences"] == {"quiet": 2, "idle": 1}
    assert report["tokens"] == {"calls": 3, "prompt": 600, "completion": 27}
    configured = {one["time"]: one["configured"] for one in report["curve"]}
    assert [configured[time] for time in ("08:30", "09:00", "12:00", "22:30", "23:00")] == [0, 0.1, 0.4, 0.7, 0]
    assert any(one["learned"] != one["configured"] for one in report["curve"])


def test_an_archived_month_reads_the_same(hb, month):
    before = hb.json("report")
    hb.now = "2028-06-01 03:00"
    hb("run", code=1)
    assert (
        "Seen any?" in gzip.decompress((hb.home / "logs/heartbeat_sent_content_2027-03.log.gz").read_bytes()).decode()
    )
    after = hb.json("report", "--month", "2027年3月")
    assert all(after[key] == before[key] for key in ("messages", "tact", "heat_map", "silences", "tokens", "latest"))


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.names, self.texts = set(), []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *dict(attrs)}

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize(("language", "label"), [("en", "answer rate"), ("zh", "回应率")])
def test_the_page_is_self_contained_and_keeps_text_as_text(hb, month, tmp_path, language, label):
    hb.configure(f'language = "{language}"')
    assert label in hb("report", code=0).out
    hb("report", "--html", tmp_path / "report.html", code=0)
    page = Page((tmp_path / "report.html").read_text())
    assert {HOSTILE, "<b>odd</b>", label} <= set(page.texts)
    assert not page.names & {"script", "img", "src", "href", "onerror"}


def test_an_empty_month_and_a_wrong_one(hb, tmp_path):
    assert hb.json("report", "--html", tmp_path / "report.html")["tact"]["answer_rate"] is None
    assert "Nothing this month." in (tmp_path / "report.html").read_text()
    assert "2027-03" in hb("report", "--month", "2027-13", code=2).err
    assert not hb.home.exists()
