"""The questions that `init` asks on a terminal."""

import shlex
from typing import Any

import typer

from heartbeat.core.files import absolute
from heartbeat.language.phrases import table
from heartbeat.settings import readers
from heartbeat.settings.channels import Channel
from heartbeat.settings.section import readers_of
from heartbeat.settings.services import secret_keys
from heartbeat.settings.sources import REPLY_SOURCES
from heartbeat.setup.cities import zone_of
from heartbeat.setup.edit import Keys
from heartbeat.setup.replying import installed_host, random_topic, soul_file, source_for
from heartbeat.setup.starter import Answers, host_zone, material_changes


def interview() -> Answers:
    language = _ask("Language / 语言 (en, zh)", readers.language, "en")
    say = table(language, "setup")["ask"]
    zone = _ask(say["zone"], zone_of, host_zone())
    answers = Answers(language, zone, "", [], {})
    kind = _ask(f"{say['channel']} ({', '.join(Channel.types())})", _channel, "console")
    answers.changes.append((("channel", "type"), kind))
    channel = Channel.types()[kind]
    for key in (*channel.required_keys(), *channel.either[:1]):
        usual = random_topic() if key == "topic" else None
        _ask_key(answers, ("channel", key), say.get(key, key), readers_of(channel)[key], usual)
    if key := {"onebot": "token", "ntfy": "base_url"}.get(kind, ""):
        _ask_key(answers, ("channel", key), say[f"{kind}_{key}"], readers_of(channel)[key], "")
    question = say.get(f"{kind}_replies", say["replies"])
    usually = "n" if kind == "telegram" and installed_host() else "y"
    if kind in REPLY_SOURCES and _ask(question, _yes, usually):
        answers.changes.append((("sources",), [source_for(kind)]))
    else:
        answers = _with_a_source(
            answers, _ask(say["source"], readers.text, installed_host() or "none")
        )
    if (soul := soul_file()) and _ask(say["soul"].format(path=soul), _yes, "y"):
        answers = answers._replace(persona=str(soul))
    if _ask_key(answers, ("models", "default", "base_url"), say["model"], readers.url, ""):
        _ask_key(answers, ("models", "default", "name"), say["model_name"], readers.text)
        _ask_key(
            answers,
            ("models", "default", "api_key"),
            f"api_key ({say['optional']})",
            readers.text,
            "",
        )
    interests = _ask(say["interests"], readers.text, "")
    answers.changes.extend(_ask(say["feeds"], material_changes, "") or ())
    return answers._replace(interests=interests)


def _with_a_source(answers: Answers, typed: str) -> Answers:
    if typed.lower() in ("openclaw", "hermes"):
        return answers._replace(host=typed.lower())
    if typed.lower() not in ("", "none", "no", "n", "无", "没有"):
        answers.changes.append((("sources",), [{"type": "jsonl", "path": str(absolute(typed))}]))
    return answers


def _channel(typed: str) -> Any:
    return readers.choice(*Channel.types())(
        {"飞书": "feishu", "电报": "telegram", "控制台": "console"}.get(typed, typed)
    )


def _yes(typed: str) -> bool:
    return readers.flag(
        {"y": "yes", "n": "no", "是": "yes", "好": "yes", "否": "no", "不": "no"}.get(
            typed.lower(), typed
        )
    )


def _ask_key(
    answers: Answers, keys: Keys, prompt: str, reader: readers.Reader, default: str | None = None
) -> bool:
    is_secret = (
        keys[-1] in secret_keys() and keys[-1] != "url"
    )  # An address is hard to type unseen.
    read = (lambda typed: list(reader(shlex.split(typed)))) if keys[-1] == "command" else reader
    if value := _ask(prompt, read, default, is_secret):
        if is_secret:
            name = f"{keys[0].removesuffix('s')}_{keys[-1]}".upper()
            answers.secrets[name], value = value, f"${{{name}}}"
        answers.changes.append((keys, str(value) if isinstance(value, str) else value))
    return bool(value)


def _ask(prompt: str, reader: readers.Reader, default: str | None, hidden: bool = False) -> Any:
    while True:
        typed = typer.prompt(prompt, default, hide_input=hidden, show_default=bool(default)).strip()
        try:
            return reader(typed) if typed else ""
        except ValueError as error:
            print(f"✗ {error}")
