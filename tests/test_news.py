"""The daily news pick."""

import pytest

from tests.support.content import held, item, march, one_topic, rss, said
from tests.support.server import Answer, completion

TELESCOPE = item("A new telescope sees first light", "telescope", "2027-03-08 08:00")
BOTH = item("Telescope spots a comet beyond Neptune", "comet", "2027-03-07 08:00")
BEES = item("Beekeeping returns to city roofs", "bees", "2027-03-08 09:00")
UNRELATED = item("Council repaints a bridge", "bridge", "2027-03-08 16:00")


@pytest.fixture
def news(hb, serve):
    server = serve(rss(UNRELATED, TELESCOPE, BOTH, BEES))
    server.settings = f'{one_topic()}[news]\nfeeds = ["{server.url}/feed"]\n'
    server.watching = server.settings + 'keywords = ["telescope", "comet", "望远镜", "art"]\n'
    hb.configure(server.watching)
    return server


def test_the_best_match_goes_out_one_a_day_and_never_twice(hb, news):
    first = said(hb, "--force")["text"]
    assert BOTH["title"] in first
    assert BOTH["url"] in first
    assert said(hb, "--force", now=march(8, "20:15"))["sub"] == "films"
    assert TELESCOPE["url"] in said(hb, "--force", now=march(9))["text"]
    assert said(hb, "--force", now=march(10))["sub"] == "films"


@pytest.mark.parametrize(
    ("story", "is_picked"),
    [
        pytest.param(item("A comet is near", at=march(5, "17:30")), True, id="under 3 days old"),
        pytest.param(item("A comet is near", at=march(5, "17:00")), False, id="over 3 days old"),
        pytest.param(item("新望遠鏡今天启用"), True, id="Chinese"),
        pytest.param(item("Look up tonight", summary="A comet is near."), True, id="in the summary"),
        pytest.param(item("The party starts early"), False, id="inside another word"),
    ],
)
def test_only_a_recent_item_that_matches_is_news(hb, news, story, is_picked):
    news.answer = rss(story)
    assert (story["url"] in said(hb, "--force")["text"]) == is_picked


@pytest.mark.parametrize(
    "command",
    [["memory", "add", "I took up beekeeping"], ["concern", "add", "due", "Beekeeping class", "--due", march(20)]],
    ids=["memory", "open concern"],
)
def test_what_the_user_cares_about_counts_as_keywords(hb, news, command):
    hb.configure(news.settings)
    hb(*command, code=0)
    assert BEES["url"] in said(hb, "--force")["text"]


@pytest.mark.parametrize(
    "again",
    [item("Comet found by telescope, updated", "comet?utm_source=feed"), item(BOTH["title"], "mirror")],
    ids=["same link", "same headline"],
)
def test_an_item_that_comes_back_changed_is_still_the_same(hb, news, again):
    said(hb, "--force")
    news.answer = rss(again)
    assert said(hb, "--force", now=march(9))["sub"] == "films"


def test_an_item_is_not_used_up_until_it_is_delivered(hb, news, webhook):
    hb.configure(news.watching + webhook.settings)
    webhook.answer = Answer("", 403)
    hb("run", "--force", code=3)
    webhook.answer = {"ok": True}
    assert BOTH["url"] in said(hb, "--force", now=march(8, "17:45"))["text"]


def test_a_dislike_of_one_feed_leaves_another_ahead(hb, serve):
    server = serve(lambda request: rss(BOTH, TELESCOPE) if request.path == "/sky" else rss(older))
    older = item("Mirror ground for a garden telescope", "mirror", march(7))
    subs = "".join(f'[topics.science.subs.{name}]\nfeeds = ["{server.url}/{name}"]\n' for name in ("sky", "craft"))
    hb.configure(f'{subs}[news]\nkeywords = ["telescope", "comet"]\n')
    assert said(hb, "--force")["sub"] == "sky"
    hb("feedback", "down", code=0)
    assert older["url"] in said(hb, "--force", now=march(9))["text"]


def test_a_muted_feed_gives_no_news(hb, news):
    said(hb, "--force")
    for _ in range(2):
        hb("feedback", "down", code=0)
    assert said(hb, "--force", now=march(9))["sub"] == "films"


def test_a_models_wording_of_news_carries_the_real_link(hb, news, model):
    hb.configure(news.watching + model.settings)
    model.answer = completion("Someone found a comet out past Neptune.")
    assert said(hb, "--force")["text"] == f"Someone found a comet out past Neptune. {BOTH['url']}"


def test_news_still_goes_out_with_small_talk_off(hb, news):
    hb.configure(news.watching + "[limits]\nsmall_talk = false\n")
    assert BOTH["url"] in said(hb, "--force")["text"]
    assert held(hb, "--force", now=march(8, "20:15")) == "no_small_talk"


def test_a_headline_that_the_screen_holds_does_not_block_the_next_best(hb, news):
    news.answer = rss(item("Comet!!! Telescope!!! Look now", "loud"), TELESCOPE)
    assert held(hb, "--force") == "no_topic"
    assert TELESCOPE["url"] in said(hb, "--force", now=march(9))["text"]
