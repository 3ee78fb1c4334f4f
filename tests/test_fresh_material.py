"""Small talk rests on something fresh, and on nothing grim or invented."""

import json
import re
from datetime import datetime, timedelta
from itertools import count

import pytest

from tests.support.chat import Chat
from tests.support.content import NO_QUESTIONS, held, item, march, one_topic, prompt_of, rss, said
from tests.support.listening import at
from tests.support.server import Answer, completion

HITS = [
    {"title": "Undated page of film trivia", "url": "https://example.com/undated"},
    {"title": "Old festival opens", "url": "https://example.com/old", "publishedDate": "2026-03-01T10:00:00"},
    {"title": "Director dies at 80", "url": "https://example.com/grim", "publishedDate": "2027-03-08T11:00:00"},
    *(
        {"title": title, "url": f"https://example.com/{day}", "publishedDate": f"2027-03-0{day}T10:00:00"}
        for day, title in (
            (8, "Lost comedy found in a barn"),
            (7, "Puppets win the prize"),
            (6, "A drive-in reopens"),
            (5, "Fourth"),
        )
    ),
]


def searxng(server):
    return f'[search]\ntype = "searxng"\nbase_url = "{server.url}"\n'


@pytest.mark.parametrize(
    ("major", "sub", "query"),
    [
        ("", "", "films"),
        ("", "search = false", None),
        ("", "sensitive = true", None),
        ('search = "cinema news"', "", "cinema news"),
        ("search = false", "search = true", "films"),
    ],
)
def test_a_sub_searches_for_its_own_name_unless_told_otherwise(hb, serve, major, sub, query):
    engine = serve({"results": HITS})
    hb.configure(f"{NO_QUESTIONS}{searxng(engine)}[topics.culture]\n{major}\n[topics.culture.subs.films]\n{sub}\n")
    text = said(hb, "--force")["text"]
    assert [request.query["q"] for request in engine.requests] == ([query] if query else [])
    assert text.endswith("Lost comedy found in a barn https://example.com/8") == bool(query)


@pytest.mark.parametrize(
    ("reply", "sent"),
    [
        (
            'Second is best.\n<message item="2">Felt and string took gold.</message>',
            "Felt and string took gold. https://example.com/7",
        ),
        ("Somebody is reopening a drive-in.", "Somebody is reopening a drive-in. https://example.com/6"),
        ('<message item="0">Comedy is harder than it looks.</message>', "Comedy is harder than it looks."),
    ],
    ids=["by number", "by its words", "none"],
)
def test_a_model_sees_three_fresh_items_and_code_adds_the_link_of_its_pick(hb, serve, model, reply, sent):
    hb.configure(one_topic() + searxng(serve({"results": HITS})) + model.settings)
    model.answer = completion(reply)
    assert said(hb, "--force")["text"] == sent
    shown = re.findall(r'"date": "(.*?)", "title": "(\w+)', prompt_of(model.requests[0]))
    assert shown == [("03-08", "Lost"), ("03-07", "Puppets"), ("03-06", "A")]


def test_any_search_feed_is_an_engine(hb, serve):
    feed = serve(rss(item("独立游戏节开幕")))
    hb(
        "init",
        "--language",
        "zh",
        "--interests",
        "独立 & 游戏",
        "--feeds",
        f"{feed.url}/?q={{query}}&format=rss",
        code=0,
    )
    assert "独立游戏节开幕" in hb("compose", "兴趣", "独立 & 游戏", code=0).out
    assert feed.requests[0].query == {"q": "独立 & 游戏", "format": "rss"}
    checks = hb.json("doctor")["checks"]
    assert [one["detail"][-18:] for one in checks if one["check"] == "material"] == ["gave 1 fresh items"]


def test_init_puts_the_users_own_interests_far_ahead(hb):
    hb("init", "--interests", "jazz, climbing", code=0)
    topics = hb.json("simulate", "--days", "60", "--policy", "table")["topics"]
    assert topics["interests"] > sum(topics.values()) / 3 > max(topics[one] for one in topics if one != "interests")


def test_news_matches_whole_phrases_prefers_a_topics_own_feed_and_has_a_card(hb, serve):
    general = serve(
        rss(
            item("Death toll climbing after earthquake", "toll"),
            item("Prices keep climbing", "prices"),
            item("Indie band plays games", "band"),
            item("A festival opens", "festival", summary="Forty indie games are on show."),
        )
    )
    own = serve(rss(item("New routes in the valley", "routes", "2027-03-08 08:00")))
    topics = f'[topics.mine.subs]\n"indie games" = 1\nclimbing = {{ feeds = ["{own.url}"] }}\n'
    hb.configure(f'{NO_QUESTIONS}{topics}[news]\nfeeds = ["{general.url}"]\n')
    first, second, third = (said(hb, "--force", now=march(day)) for day in (8, 9, 10))
    assert (first["sub"], first["card"]["action"]) == (
        "climbing",
        {"label": "Read", "url": "https://example.com/routes"},
    )
    assert ("festival" in second["text"], "example.com" in third["text"]) == (True, False)


def test_a_thumbs_down_marks_down_the_keyword_and_then_the_feed_but_not_its_host(hb, serve):
    server = serve(lambda request: rss(item(f"A comet {request.path}", request.path[1:])))
    feeds = [f"{server.url}/one", f"{server.url}/two"]
    hb.configure(f'{one_topic()}[news]\nkeywords = ["comet"]\nfeeds = {json.dumps(feeds)}\n')
    said(hb, "--force")
    hb("feedback", "down", code=0)
    marked = [(one["major"], one["interest"]) for one in hb.json("interests")["interests"] if one["interest"]]
    assert marked == [("feed", -1), ("news", -3)]
    assert said(hb, "--force", now=march(9))["text"].endswith("/two")


def undated(*titles):
    entries = "".join(f"<item><title>{one}</title><link>https://example.com/{one}</link></item>" for one in titles)
    return f'<rss version="2.0"><channel>{entries}</channel></rss>'


def test_an_undated_item_counts_only_if_it_came_after_the_first_fetch(hb, serve):
    feed = serve(undated("Ancient"))
    hb.configure(one_topic(feeds=[feed.url]))
    assert "Ancient" not in said(hb, "--force")["text"]
    feed.answer = undated("Ancient", "Arrival")
    texts = [said(hb, "--force", now=march(day))["text"] for day in (9, 10)]
    assert ("Arrival" in texts[0], "Ancient" in texts[1]) == (True, False)


def test_news_that_is_refused_goes_without_its_link(hb, serve, webhook):
    webhook.answer = lambda request: Answer("", 400) if b"example.com" in request.body else {"ok": True}
    hb.configure(one_topic(feeds=[serve(rss(item("A drive-in reopens"))).url]) + webhook.settings)
    assert said(hb, "--force")["text"].endswith("A drive-in reopens")


@pytest.mark.parametrize(
    "draft",
    [
        "Checking the calendar now.",
        "Remember when we watched the meteor shower?",
        "You mentioned you love old westerns. Which is best?",
        "The topic is films, so I should keep it light. Seen any good ones?",
        "最近看什么电影了？",
    ],
)
def test_a_draft_that_is_no_message_is_held(hb, model, draft):
    hb.configure(one_topic() + model.settings)
    model.answer = completion(draft)
    assert held(hb, "--force") in ("leak", "tactless")


def test_a_callback_to_what_the_user_did_say_goes_out(hb, model):
    hb.configure(one_topic() + model.settings)
    hb("memory", "add", "I love old westerns", code=0)
    model.answer = completion("I should keep it light.\n<message>You mentioned westerns once. Which is best?</message>")
    assert said(hb, "--force")["text"] == "You mentioned westerns once. Which is best?"


def test_a_chinese_prompt_holds_no_english_but_its_markers(hb, serve, model):
    feed = serve(rss(item("默片修复完成", summary="在阁楼里找到的。")))
    hb.configure(
        f'language = "zh"\n{NO_QUESTIONS}[topics."文化".subs."电影"]\nfeeds = ["{feed.url}"]\n{model.settings}'
    )
    hb("heard", "今天去了菜市场", now=march(8, "17:10"), code=0)
    hb("concern", "add", "approval", "屋顶的报价", code=0)
    for _ in range(2):
        hb("run", "--force")
    words = {word for request in model.requests for word in re.findall("[A-Za-z_]+", prompt_of(request))}
    assert len(model.requests) == 4 and words == {"message", "IDLE_MARK", "JSON"}


FORTNIGHT = {
    "en": {
        0: "I'm vegetarian, by the way",
        1: "I have a job interview on Thursday at 2",
        5: "I feel so lonely this weekend",
        7: "we're moving house on Wednesday",
        11: "remind me tomorrow at 10 to water the fern",
    },
    "zh": {
        0: "我不吃香菜",
        1: "我周四下午两点有个面试",
        5: "这个周末好孤单",
        7: "我周三搬家",
        11: "明天十点提醒我浇花",
    },
}
USUAL = {"en": "the bus was on the other side of the square", "zh": "公交站换到广场另一边了"}
THINGS = {
    "en": "heron kiln tram fresco comet orchard ferry loom quartz lantern otter violin atlas meadow",
    "zh": "苍鹭 窑炉 电车 壁画 彗星 果园 渡轮 织机 石英 灯笼 水獭 提琴 地图 草甸",
}


@pytest.mark.parametrize("language", FORTNIGHT)
def test_in_a_fortnight_most_messages_rest_on_the_users_life_or_a_dated_item(hb, webhook, serve, model, language):
    numbers, things, today = count(), THINGS[language].split(), [datetime(2027, 3, 8)]

    def results(_):
        number = next(numbers)
        title = " ".join(things[(number * step + number // 14) % 14] for step in (1, 3, 5))
        hit = {"title": f"{title} {number}", "url": f"https://example.com/{number}", "publishedDate": str(today[0])}
        return {"results": [hit]}

    def reply(request):
        title = re.search('"(?:title|标题)": "(.*?)"', prompt_of(request))
        is_small_talk = title and "item=" in prompt_of(request)
        return completion(f'<message item="1">{title[1]}</message>' if is_small_talk else "{}")

    model.answer = reply
    tables = (searxng(serve(results)), model.settings, '[timing]\npolicy = "table"\n')
    chat = Chat(hb, webhook, *tables, head=f'language = "{language}"')
    for day in range(14):
        today[0] = datetime(2027, 3, 8) + timedelta(day)
        chat.say(FORTNIGHT[language].get(day, USUAL[language]), "08:30", day)
        for time in ("10:00", "13:15", "17:15", "19:45"):
            chat.tick(time, day)
        chat.say(USUAL[language], "20:00", day)
    report = hb.json("report", now=at("22:00", 13))
    majors = {one["major"]: one["messages"] for one in report["topics"]}
    assert (majors["followup"], majors["care"], majors["concern"]) == (2, 1, 1)
    assert report["messages"] >= 12 and report["grounded_share"] >= 0.8
    assert f"{report['grounded_share']:.0%}" in hb("report", now=at("22:00", 13)).out
