"""From a subject to a screened draft."""

import re
from contextlib import suppress

from heartbeat.compose import offline
from heartbeat.compose.material import material_for
from heartbeat.compose.models import ask, model_for
from heartbeat.compose.prompt import say, system_prompt, turn_prompt
from heartbeat.compose.screening import check_reply, check_supplied, company_of, keep_held
from heartbeat.core.outcome import Failure, Hold
from heartbeat.core.values import Draft, Subject
from heartbeat.language.phrases import wording
from heartbeat.language.screen import SILENCE, Prompt
from heartbeat.language.tact import Company
from heartbeat.outside.items import Item
from heartbeat.policy.gates import PRESSING, Situation
from heartbeat.policy.posture import sampling
from heartbeat.store.agenda import mark_used
from heartbeat.store.home import Home

TRIES = 2


def write(home: Home, now: Situation, subject: Subject, mode: str) -> Draft:
    language = home.settings.language
    if subject.kind == "safety":
        return Draft(check_supplied(home, home.settings.safety["message"] or wording(language, "safety")))
    company = company_of(home, now)._replace(may_repeat=may_repeat(subject))
    word = _concern if subject.kind == "concern" else _small_talk
    draft = word(home, now, subject, mode, company)
    made_with = {
        "mode": mode,
        "posture": now.posture.name,
        "style": subject.style,
        "intensity_cap": round(company.intensity_cap, 2),
    }
    if draft.by_model:
        made_with |= {"model": _model(home, subject)} | sampling(now.posture, now.state, now.now)
    draft = draft._replace(made_with=made_with)
    if now.state.owes_retraction and subject.rank not in PRESSING:
        return draft._replace(text=offline.joined(language, wording(language, "retraction"), draft.text), retracts=True)
    return draft


def may_repeat(subject: Subject) -> bool:
    return subject.kind == "concern"


def _model(home: Home, subject: Subject) -> str:
    return model_for(home, home.settings.sub(subject.major, subject.sub).model)


def _small_talk(home: Home, now: Situation, subject: Subject, mode: str, company: Company) -> Draft:
    if subject.kind == "news":
        items = [Item(**{name: subject.facts[name] for name in ("title", "summary", "url")})]
    else:
        items = material_for(home, home.settings.sub(subject.major, subject.sub))
    item = next(iter(items), None)
    if item:
        home.show("material", f"{item.title} {item.url}")
    if text := _by_model(home, now, subject, mode, item, company):
        link = item.url if item and subject.kind == "news" and item.url not in text else ""
        return Draft(f"{text} {link}".strip(), by_model=text, uses_up=item.keys if item else [])
    if subject.kind == "question":
        return Draft(check_supplied(home, subject.facts["question"]))
    for item in items[:10]:
        # A feed's words are a stranger's, so they pass the whole screen.
        with suppress(Hold):
            text = check_reply(home, offline.item_text(home.settings.language, subject, item), company)
            return Draft(text, uses_up=item.keys)
    if subject.kind == "news":
        mark_used(home.ledger, subject.facts["uses_up"])
        raise Hold("no_topic", "the screen held the day's headline, which will not be picked again")
    return Draft(check_supplied(home, offline.opener(home, subject, company.recent)))


def _concern(home: Home, now: Situation, subject: Subject, mode: str, company: Company) -> Draft:
    facts, language = subject.facts, home.settings.language
    plain = offline.concern_text(language, subject)
    # A link's own "token=" is how it works; only a key or a login in it is a credential.
    link = facts["url"].replace("=", " ")
    try:
        # First, so that a credential reaches neither the model nor a card.
        for text in (plain, offline.joined(language, facts["title"], facts["action"]), f"{plain} {link}"):
            check_supplied(home, text)
    except Hold as hold:
        keep_held(home, plain, hold)
        raise Hold("blocked", f"concern {facts['key']} cannot be sent: {hold.sentence}") from None
    try:
        worded = _by_model(home, now, subject, mode, None, company) or ""
    except (Hold, Failure) as trouble:
        home.event(
            "failed" if isinstance(trouble, Failure) else "note",
            trouble.reason,
            f"{trouble.sentence}; wording it offline",
        )
        worded = ""
    if subject.rank == "urgent" and len(re.findall(offline.SENTENCE_END, worded)) > 1:
        worded = ""
    # The others of the day's summary are listed by code, so that a model cannot drop one.
    others = wording(language, "list_separator").join(facts["also"].values())
    text = offline.joined(language, worded or plain, others and wording(language, "also", titles=others))
    label = facts["action"] or (facts["url"] and wording(language, "open_link"))
    card = {name: facts[name] for name in ("kind", "title", "amount")} | {"detail": facts["detail"] or facts["amount"]}
    return Draft(text, worded, card | {"action": {"label": label, "url": facts["url"]} if label else None})


def _by_model(
    home: Home, now: Situation, subject: Subject, mode: str, item: Item | None, company: Company
) -> str | None:
    """None when there is no model to ask."""
    if not (name := _model(home, subject)):
        return None
    system, turn = system_prompt(home), turn_prompt(home, now, subject, mode, item, company.recent)
    built_in = [wording(home.settings.language, key) for key in ("persona", "rules")]
    whole = f"{system}\n{turn}\n{subject.facts.get('url', '')}"
    given, again = Prompt(whole, "\n".join([*built_in, say(home, "contract"), turn])), ""
    for attempt in range(1, TRIES + 1):
        reply = ask(home, name, system, turn + again, sampling(now.posture, now.state, now.now))
        try:
            return None if reply is None else check_reply(home, reply, company, given)
        except Hold as hold:
            keep_held(home, reply or "", hold)
            if hold.reason == SILENCE:
                raise Hold("model_silent", "the model chose to say nothing") from None
            if attempt == TRIES or hold.reason == "too_long":
                raise Hold(hold.reason, f"the model's draft was held: {hold.sentence}") from None
            home.event("note", hold.reason, f"the model's draft was held: {hold.sentence}; trying once more")
            again = f"\n{say(home, 'again', fault=hold.sentence)}"
    return None
