"""What to say after a triggered roll: a question, else news, else the roulette."""

from collections import Counter

from heartbeat.agenda import questions
from heartbeat.core.clock import DAY, WEEK
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Subject
from heartbeat.policy import roulette
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.policy.roulette import Leanings, Pair, Record
from heartbeat.store import agenda, words
from heartbeat.store.home import Home
from heartbeat.store.situation import pair_key

SENSITIVE_A_WEEK = 2
LEARNS_FROM = 60 * DAY


def choose(home: Home, now: Situation) -> Subject:
    if question := questions.choose(home, now):
        return question
    left_out = _left_out(home, now)
    if home.settings.news["feeds"] or any(
        sub.feeds for topic in home.settings.topics.values() for sub in topic.subs.values()
    ):
        from heartbeat.agenda import news

        if headline := news.choose(
            home, left_out | {pair for pair in news.feed_topics(home).values() if pair_key(*pair) in now.pairs_today}
        ):
            return headline
    if not home.settings.limits.small_talk:
        raise Hold("no_small_talk", "there is no concern, news or question, and small_talk is off")
    return _spin(home, now, left_out)


def leanings(home: Home, now: Situation) -> Leanings:
    if home.settings.timing.policy != "learned" or now.last_heard is None:
        return Leanings({}, {}, {})
    first_heard = words.first_heard(home.ledger)
    query = """SELECT major, sub, style, total(answered OR at <= :settled),
                      total(answered AND reaction IN ('', 'up')), max(at)
               FROM messages WHERE at BETWEEN :since AND :now AND kind IN ('topic', 'news')
               GROUP BY major, sub, style"""
    span = {"since": max(first_heard, home.now - LEARNS_FROM), "settled": home.now - ANSWER_WINDOW, "now": home.now}
    return roulette.learn([Record._make(row) for row in home.ledger.run(query, span)], home.now)


def _spin(home: Home, now: Situation, left_out: set[Pair]) -> Subject:
    learned, dice = leanings(home, now), home.dice("topic")
    chances = roulette.pair_chances(home.settings.topics, left_out, agenda.interests(home.ledger), learned)
    if not chances:
        raise Hold("no_topic", "every topic was used today, is muted or has no weight")
    pair = roulette.draw_pair(chances, dice)
    may_ask = bool(now.posture.questions) and not questions.awaited(home, home.now)
    style, style_chance = roulette.draw_style(home.settings.style, may_ask, learned, dice)
    facts = {"probability": round(chances[pair], 4), "style_probability": round(style_chance, 4)}
    return Subject("topic", *pair, style, facts=facts)


def _left_out(home: Home, now: Situation) -> set[Pair]:
    subs = {(major, name): sub for major, topic in home.settings.topics.items() for name, sub in topic.subs.items()}
    left_out = {pair for pair in subs if now.pairs_today and pair_key(*pair) in now.pairs_today}
    if sensitive := [pair for pair, sub in subs.items() if sub.sensitive]:
        query = "SELECT major, sub FROM messages WHERE at > ? AND at <= ?"
        raised = Counter(home.ledger.run(query, (home.now - WEEK, home.now + DAY)))
        left_out |= {pair for pair in sensitive if raised[pair] >= SENSITIVE_A_WEEK}
    return left_out
