"""The questions that `init` asks on a terminal."""

import shlex
from typing import Any

import typer

from heartbeat.language.phrases import table
from heartbeat.settings import readers, services
from heartbeat.setup.edit import Keys
from heartbeat.setup.starter import Answers, host_zone


def interview() -> Answers:
    language = _ask("Language / 语言 (en, zh)", readers.language, "en")
    say = table(language, "setup")["ask"]
    zone = str(_ask(say["zone"], readers.zone, host_zone()))
    answers = Answers(language, zone, "", [], {})
    kind = _ask(f"{say['channel']} ({', '.join(services.CHANNELS)})", _channel, "console")
    answers.changes.append((("channel", "type"), kind))
    for key in (either.partition("|")[0] for either in services.CHANNELS[kind][0].split()):
        _ask_key(answers, ("channel", key), say.get(key, key), services.reader_for(kind, key))
    if key := {"onebot": "token", "ntfy": "base_url"}.get(kind, ""):
        _ask_key(answers, ("channel", key), say[f"{kind}_{key}"], services.reader_for(kind, key), "")
    question, usually = (say["telegram_replies"], "n") if kind == "telegram" else (say["replies"], "y")
    if kind in services.REPLY_SOURCES and _ask(question, _yes, usually):
        answers.changes.append((("sources",), [{"type": kind}]))
    if _ask_key(answers, ("models", "default", "base_url"), say["model"], readers.url, ""):
        _ask_key(answers, ("models", "default", "name"), say["model_name"], readers.text)
        _ask_key(answers, ("models", "default", "api_key"), f"api_key ({say['optional']})", readers.text, "")
    return answers._replace(interests=_ask(say["interests"], readers.text, ""))


def _channel(typed: str) -> Any:
    return readers.choice(*services.CHANNELS)(
        {"飞书": "feishu", "电报": "telegram", "控制台": "console"}.get(typed, typed)
    )


def _yes(typed: str) -> bool:
    return readers.flag(
        {"y": "yes", "n": "no", "是": "yes", "好": "yes", "否": "no", "不": "no"}.get(typed.lower(), typed)
    )


def _ask_key(answers: Answers, keys: Keys, prompt: str, reader: readers.Reader, default: str | None = None) -> bool:
    is_secret = keys[-1] in services.SECRET_KEYS
    read = (lambda typed: list(reader(shlex.split(typed)))) if keys[-1] == "command" else reader
    if value := _ask(prompt, read, default, is_secret):
        if is_secret:
            name = f"{keys[0].removesuffix('s')}_{keys[-1]}".upper()
            answers.secrets[name], value = value, f"${{{name}}}"
        answers.changes.append((keys, value))
    return bool(value)


def _ask(prompt: str, reader: readers.Reader, default: str | None, hidden: bool = False) -> Any:
    while True:
        typed = typer.prompt(prompt, default, hide_input=hidden, show_default=bool(default)).strip()
        try:
            return reader(typed) if typed else ""
        except ValueError as error:
            print(f"✗ {error}")
