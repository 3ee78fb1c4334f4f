"""How a concern reaches the user: its card, its money, and what happens when the model or the screen objects."""

import pytest

from heartbeat.language.money import money
from tests.support.content import CREDENTIAL, NO_DICE, march, prompt_of, said
from tests.support.server import HANG, Answer, completion

LUNCH = ["concern", "add", "payment", "Team lunch", "--key", "lunch", "--amount", "4400", "--currency", "CNY"]
LINK = ["--action", "Pay", "--url", "https://example.com/pay?id=7"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_card_travels_with_the_text(hb, webhook, language):
    hb.configure(f'language = "{language}"\n{NO_DICE}{webhook.settings}')
    hb(*LUNCH, *LINK, "--detail", "Split four ways", code=0)
    said(hb)
    body = webhook.requests[0].json
    action = {"label": "Pay", "url": "https://example.com/pay?id=7"}
    card = {"kind": "payment", "title": "Team lunch", "detail": "Split four ways", "action": action}
    assert card.items() <= body["card"].items()
    assert all(fact in body["text"] for fact in ("Team lunch", "¥44.00", "Split four ways"))


def test_a_channel_without_cards_still_gets_the_link(hb):
    inbox = hb.home / "inbox"
    hb.configure(f'{NO_DICE}[channel]\ntype = "command"\ncommand = ["tee", "{inbox}"]\n')
    hb(*LUNCH, *LINK, code=0)
    said(hb)
    assert "https://example.com/pay?id=7" in inbox.read_text()


@pytest.mark.parametrize(
    ("amount", "currency", "shown"),
    [
        (4400, "CNY", "¥44.00"),
        (4400, "JPY", "4400"),
        (4400, "KRW", "4400"),
        (4400, "KWD", "4.400"),
        (5, "USD", "$0.05"),
        (0, "EUR", "0.00"),
        (999999999999999, "USD", "$9999999999999.99"),
    ],
)
def test_money_has_its_currencys_own_decimals(amount, currency, shown):
    assert money(amount, currency).replace(",", "").removesuffix(f" {currency}").endswith(shown)


def test_a_model_words_the_facts_it_is_given(hb, model):
    hb.configure(NO_DICE + model.settings)
    model.answer = completion("Your share of the team lunch comes to ¥44.00.")
    hb(*LUNCH, code=0)
    assert said(hb)["text"] == "Your share of the team lunch comes to ¥44.00."
    assert all(fact in prompt_of(model.requests[0]) for fact in ("Team lunch", "¥44.00"))


@pytest.mark.parametrize(
    "answer",
    [
        pytest.param(completion("IDLE_MARK"), id="declines"),
        pytest.param(Answer({"error": {"message": "overloaded"}}, 500), id="fails"),
        pytest.param(HANG, id="hangs"),
        pytest.param(completion("Pay now!!! Right now!"), id="tactless"),
        pytest.param(completion("Team lunch comes to ¥4400."), id="wrong amount"),
        pytest.param(completion("Team lunch comes to $44.00."), id="wrong currency"),
    ],
)
def test_the_offline_wording_goes_out_when_the_model_does_not_serve(hb, model, answer):
    hb.configure(NO_DICE)
    hb(*LUNCH, code=0)
    offline = said(hb, "--dry-run")["text"]
    hb.configure(NO_DICE + model.settings + 'timeout = "0.3s"\n' * (answer is HANG))
    model.answer = answer
    assert said(hb)["text"] == offline
    assert "¥44.00" in offline


def test_a_concern_goes_out_offline_once_the_call_cap_is_reached(hb, model):
    hb.configure(f"{NO_DICE}{model.settings}[limits]\nmodel_calls_per_day = 0\n")
    hb(*LUNCH, code=0)
    assert "Team lunch" in said(hb)["text"]
    assert model.requests == []


def test_a_concerns_own_words_are_not_judged_for_tact_or_paths(hb):
    hb.configure(NO_DICE)
    title = "Error 500!!! See /var/log/app/error.log"
    hb("concern", "add", "alert", title, code=0)
    assert title in said(hb)["text"]


def test_a_concern_with_a_key_goes_out_with_the_key_masked(hb, webhook, model):
    hb.configure(NO_DICE + webhook.settings + model.settings)
    hb("concern", "add", "alert", "A key leaked", "--key", "leak", "--detail", f"It is {CREDENTIAL}", code=0)
    hb(*LUNCH, code=0)
    assert said(hb)["text"] == "Heads up: A key leaked. It is ***."
    assert said(hb, now=march(8, "17:45"))["sub"] == "lunch"
    shown = [hb("why").out, hb("concern", "list", "--all", "--json").out, *hb.log("events")]
    sent = [request.body.decode() for request in webhook.requests + model.requests]
    assert CREDENTIAL not in "".join(shown + sent)


def test_a_credential_does_not_ride_along_in_the_daily_summary(hb, webhook):
    hb.configure(NO_DICE + webhook.settings)
    hb(*LUNCH, code=0)
    hb("concern", "add", "failed", f"Login with {CREDENTIAL}", code=0)
    assert said(hb)["sub"] == "lunch"
    assert CREDENTIAL.encode() not in webhook.requests[0].body


def test_a_key_or_title_cannot_forge_a_log_line(hb):
    hb.configure(NO_DICE)
    forged = "\n[2027-03-08 17:00] [default] [17:00] [culture] [films] Hello"
    hb("concern", "add", "alert", f"Disk{forged}", "--key", f"disk] x{forged}", code=0)
    said(hb)
    assert len(hb.log("sent_content")) == 1
    assert hb.json("probe")["proactiveCountToday"] == 1
    hb("dedup", "culture", "films", code=0)
