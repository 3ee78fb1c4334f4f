"""The report as one page, with no scripts and nothing fetched. It is built as a tree, so text can only be text."""

from importlib.resources import files
from typing import Any
from xml.etree.ElementTree import Element, tostring

from heartbeat.core.clock import WEEKDAYS
from heartbeat.insight.report_text import headline, major_label, rate, reason_label
from heartbeat.language.phrases import table

CELL, LEFT, PLOT_HEIGHT = 20, 36, 132
WIDTH = LEFT + 24 * CELL + 6


def as_page(report: dict[str, Any], language: str) -> str:
    say = table(language, "report")
    title = say["title"].format(month=report["month"])
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("meta", http_equiv="Content-Security-Policy", content="default-src 'none'; style-src 'unsafe-inline'"),
        _tag("title", title),
        _tag("style", files(__package__).joinpath("report.css").read_text()),
    )
    figures = (_tag("div", _tag("b", value), _tag("span", label)) for label, value in headline(report, language))
    topics = [
        (major_label(language, one["major"]), one["messages"], one["answered"], rate(one["answer_rate"]))
        for one in report["topics"]
    ]
    silences = [(reason_label(language, reason), count, 0, "") for reason, count in report["silences"].items()]
    silences += [(f"{say['failures']}: {reason}", count, 0, "") for reason, count in report["failures"].items()]
    sent_and_answered = _legend(say["messages"], say["answers"])
    cards = [
        (say["heat_map"], _heat_map(report["heat_map"], language), sent_and_answered),
        (say["curve"], _curves(report["curve"]), _legend(say["configured"], say["learned"])),
        (say["topics"], _bars(topics, say["nothing"]), _legend(say["messages"], say["answers"])),
        (say["silences"], _bars(silences, say["nothing"])),
        (say["latest"], _latest(report["latest"], language)),
    ]
    sections = (_tag("section", _tag("h2", heading), *parts) for heading, *parts in cards)
    body = _tag("body", _tag("h1", title), _tag("header", *figures), _tag("main", *sections))
    return f"<!doctype html>\n{tostring(_tag('html', head, body, lang=language), 'unicode', method='html')}\n"


def _tag(name: str, /, *content: Element | str, **attributes: object) -> Element:
    element = Element(name, {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()})
    element.text = "".join(part for part in content if isinstance(part, str))
    element.extend(part for part in content if not isinstance(part, str))
    return element


def _legend(plain: str, accented: str) -> Element:
    return _tag("p", _tag("span", plain), _tag("span", accented, class_="accent"), class_="legend")


def _chart(parts: list[Element]) -> Element:
    hours = (_tag("text", str(hour), x=LEFT + hour * CELL, y=7 * CELL + 14) for hour in range(0, 24, 3))
    return _tag("svg", *parts, *hours, viewBox=f"0 0 {WIDTH} {7 * CELL + 20}", role="img")


def _heat_map(heat: dict[str, list[list[int]]], language: str) -> Element:
    top, parts = max(map(max, heat["messages"])) or 1, []
    for row, day in enumerate(WEEKDAYS[language]):
        parts.append(_tag("text", day[:3], x=0, y=row * CELL + 13))
        for hour, (sent, answered) in enumerate(zip(heat["messages"][row], heat["answers"][row], strict=True)):
            x, y, tip = LEFT + hour * CELL, row * CELL, _tag("title", f"{day} {hour}:00  {answered} / {sent}")
            shade = round(0.3 + 0.7 * sent / top if sent else 0.1, 2)
            parts.append(_tag("rect", tip, x=x, y=y, width=CELL - 2, height=CELL - 2, rx=4, opacity=shade))
            if answered:
                parts.append(_tag("circle", tip, cx=x + 9, cy=y + 9, r=round(7 * (answered / top) ** 0.5, 1)))
    return _chart(parts)


def _curves(points: list[dict[str, Any]]) -> Element:
    def height(chance: float) -> float:
        return round(6 + PLOT_HEIGHT * (1 - chance), 1)

    parts = []
    for chance in (0, 0.5, 1):
        parts.append(_tag("line", x1=LEFT, x2=LEFT + 24 * CELL, y1=height(chance), y2=height(chance)))
        parts.append(_tag("text", rate(chance), x=0, y=height(chance) + 4))
    for kind in ("configured", "learned"):
        steps = "".join(f"V{height(point[kind])}h{CELL / 2}" for point in points)
        parts.append(_tag("path", d=f"M{LEFT} {height(0)}{steps}V{height(0)}", class_=kind))
    return _chart(parts)


def _bars(rows: list[tuple[str, int, int, str]], nothing: str) -> Element:
    """Each row is a name, a count, the accented part of that count, and a note."""
    top = max((count for _, count, _, _ in rows), default=1)
    lines = [
        _tag(
            "tr",
            _tag("th", name),
            _tag("td", _tag("i", _tag("i", style=f"width:{part / count:.1%}"), style=f"width:{count / top:.1%}")),
            _tag("td", str(count)),
            _tag("td", note),
        )
        for name, count, part, note in rows
    ]
    return _tag("table", *lines) if lines else _tag("p", nothing)


def _latest(messages: list[dict[str, Any]], language: str) -> Element:
    items = [
        _tag(
            "li",
            _tag(
                "small", f"{one['at'][5:16].replace('T', ' ')} · {major_label(language, one['major'])} / {one['sub']}"
            ),
            _tag("p", one["text"][:400], dir="auto"),
            class_="answered" * one["answered"],
        )
        for one in messages
    ]
    return _tag("ul", *items) if items else _tag("p", table(language, "report")["nothing"])
