"""Settings, feeds and short cuts for the tests of what is said."""

import json
from datetime import UTC, datetime
from email.utils import format_datetime
from xml.sax.saxutils import escape

NO_DICE = '[timing]\npolicy = "table"\ncoefficient = 0\n'
"""No roll triggers, so whatever goes out is a concern."""
NO_QUESTIONS = '[timing]\npolicy = "table"\n[questions]\nenabled = false\n'
CREDENTIAL = "sk-" + "a1B2c3D4" * 5


def march(day, time="17:15"):
    """The 8th is a Monday."""
    return f"2027-03-{day:02} {time}"


def one_topic(**sub):
    """Settings in which the roulette can only draw culture / films."""
    keys = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in sub.items())
    return f"{NO_QUESTIONS}[topics.culture.subs.films]\nweight = 1\n{keys}"


def said(hb, *options, **how):
    """The result of a run that must send."""
    return hb("run", "--json", *options, code=0, **how).json


def held(hb, *options, **how):
    """The reason of a run that must hold."""
    ran = hb("run", "--json", *options, code=1, **how)
    assert ran.err == ""
    return ran.json["reason"]


def events(hb, word):
    return [line for line in hb.log("events") if word in line]


def concern_states(hb, **how):
    return {one["key"]: one["state"] for one in hb.json("concern", "list", "--all", **how)["concerns"]}


def prompt_of(request):
    return "\n".join(message["content"] for message in request.json["messages"])


def in_turn(*answers):
    """A server's answers, one for each request. The last one repeats."""
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def item(title, slug="story", at="2027-03-08 12:00", summary=""):
    at = datetime.fromisoformat(at).replace(tzinfo=UTC)
    return {"title": escape(title), "url": escape(f"https://example.com/{slug}"), "at": at, "summary": escape(summary)}


def rss(*items, encoding="utf-8"):
    entry = "<item><title>{title}</title><link>{url}</link><description>{summary}</description><pubDate>{0}</pubDate>"
    entries = "".join(entry.format(format_datetime(one["at"]), **one) + "</item>" for one in items)
    head = f'<?xml version="1.0" encoding="{encoding}"?><rss version="2.0"><channel><title>Feed</title>'
    return f"{head}{entries}</channel></rss>".encode(encoding)


def atom(*items):
    entry = '<entry><title>{title}</title><link href="{url}"/><summary>{summary}</summary><updated>{0}</updated>'
    entries = "".join(entry.format(one["at"].isoformat(), **one) + "</entry>" for one in items)
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Feed</title>{entries}</feed>'.encode()
