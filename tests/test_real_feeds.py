"""Feeds as sites really serve them."""

import zlib

import pytest

from heartbeat.clients.feeds import fetch_feed
from heartbeat.core.outcome import Failure
from tests.support.content import item, march, one_topic, rss, said
from tests.support.platforms import epoch
from tests.support.server import Answer


def feed(entry):
    head = '<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>F</title>'
    return f"{head}<item>{entry}</item></channel></rss>".encode()


def only_item(server):
    (found,) = fetch_feed(f"{server.url}/feed", None, 10).items
    return found


@pytest.mark.parametrize(
    ("body", "title"),
    [
        (feed("<description>Bees can count to four.</description>"), "Bees can count to four."),
        (feed("<title>&lt;b&gt;蜜蜂&lt;/b&gt;也会数数</title>"), "蜜蜂也会数数"),
        (
            b'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>On Vec&lt;T&gt;</title></entry></feed>',
            "On Vec<T>",
        ),
    ],
)
def test_a_title_reads_as_its_author_meant_it(serve, body, title):
    assert only_item(serve(body)).title == title


@pytest.mark.parametrize(
    ("title", "written", "moment"),
    [
        ("蜜蜂", "2026年3月8日 12:00", "2026-03-08 12:00"),
        ("蜜蜂", "Sun, 08 Mar 2026 20:00:00 CST", "2026-03-08 12:00"),
        ("Bienen", "So, 08 Mär 2026 12:00:00 +0000", "2026-03-08 12:00"),
        ("Bienen", "Do, 08 Okt 2026 12:00:00 +0000", "2026-10-08 12:00"),
        ("Abeilles", "dim., 08 mars 2026 12:00:00 +0000", "2026-03-08 12:00"),
    ],
)
def test_a_date_in_another_language_is_read_or_left_out_but_never_misread(serve, title, written, moment):
    found = only_item(serve(feed(f"<title>{title}</title><pubDate>{written}</pubDate>")))
    assert found.at == epoch(moment) or (found.at is None and title != "蜜蜂")


def test_an_old_item_with_a_german_date_is_no_news(hb, serve):
    server = serve(feed("<title>Bienen zählen</title><pubDate>So, 08 Mär 2026 12:00:00 +0000</pubDate>"))
    hb.configure(f'{one_topic(feeds=[server.url])}[news]\nfeeds = ["{server.url}"]\nkeywords = ["Bienen"]\n')
    assert "Bienen" not in said(hb, "--force")["text"]


def test_one_cut_character_fails_the_feed_with_its_cause(serve):
    with pytest.raises(Failure, match="encoding"):
        only_item(serve(rss(item("蜜蜂也会数数")).replace("数".encode(), "数".encode()[:2], 1)))


def test_a_redirect_may_set_a_cookie_and_links_are_relative_to_its_end(serve):
    def answer(request):
        if request.headers.get("cookie") == "seen=1":
            return feed("<title>Bees</title><link>story</link>")
        return Answer("", 302, {"Location": "/new/feed", "Set-Cookie": "seen=1; Path=/"})

    server = serve(answer)
    assert only_item(server).url == f"{server.url}/new/story"


def test_deflate_without_its_header_is_unpacked(serve):
    packed = zlib.compress(feed("<title>Bees</title>"), wbits=-zlib.MAX_WBITS)
    assert only_item(serve(Answer(packed, 200, {"Content-Encoding": "deflate"}))).title == "Bees"


def test_an_etag_outside_ascii_does_not_break_the_next_fetch(serve):
    server = serve(Answer(feed("<title>Bees</title>"), 200, {"ETag": '"é"'}))
    first = fetch_feed(server.url, None, 10)
    assert fetch_feed(server.url, first, 10).items == first.items


def test_an_item_with_a_long_link_goes_out_once_and_a_weekly_title_each_week(hb, serve):
    server = serve(rss(item("This week in bees", "x" * 600)))
    hb.configure(f'{one_topic()}[news]\nfeeds = ["{server.url}"]\nkeywords = ["bees"]\n')
    assert "x" * 600 in said(hb, "--force")["text"]
    assert "bees" not in said(hb, "--force", now=march(9))["text"]
    server.answer = rss(item("This week in bees", "next", march(15, "12:00")))
    assert "example.com/next" in said(hb, "--force", now=march(15))["text"]
