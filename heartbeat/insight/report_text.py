"""The report in a terminal, and the labels that it shares with the page."""

from collections.abc import Sequence
from typing import Any

from heartbeat.core.clock import WEEKDAYS
from heartbeat.insight.columns import HOUR_SCALE, columns, sparkline
from heartbeat.language.phrases import table

BAR = 24


def as_text(report: dict[str, Any], language: str) -> str:
    say, heat = table(language, "report"), report["heat_map"]
    top = max(map(max, heat["messages"]))
    week = [
        (day[:3], *(sparkline(heat[kind][number], top, "·░▒▓█") for kind in heat))
        for number, day in enumerate(WEEKDAYS[language])
    ]
    curves = [
        (say[kind], sparkline([one[kind] for one in report["curve"][::2]], 1))
        for kind in ("configured", "learned")
    ]
    topics = [
        (
            major_label(language, one["major"]),
            rate(one["answer_rate"]),
            one["messages"],
            _bar(one["messages"], report["messages"]),
        )
        for one in report["topics"]
    ]
    ticks = sum(report["silences"].values())
    silences = [
        (reason_label(language, reason), n, _bar(n, ticks))
        for reason, n in report["silences"].items()
    ]
    sections: dict[str, Sequence[Sequence[object]]] = {
        say["title"].format(month=report["month"]): headline(report, language),
        say["heat_map"]: [
            ("", say["messages"], say["answers"]),
            *week,
            ("", HOUR_SCALE, HOUR_SCALE),
        ],
        say["curve"]: [*curves, ("", HOUR_SCALE)],
        say["topics"]: topics and [("", say["answer_rate"], say["messages"], ""), *topics],
        say["silences"]: silences,
        say["failures"]: list(report["failures"].items()),
    }
    return "\n\n".join(
        f"{title}\n{columns(('', *row) for row in rows)}"
        for title, rows in sections.items()
        if rows
    )


def headline(report: dict[str, Any], language: str) -> list[tuple[str, str]]:
    say, tact, tokens = table(language, "report"), report["tact"], report["tokens"]
    return [
        (say["messages"], str(report["messages"])),
        (say["answer_rate"], rate(tact["answer_rate"])),
        (say["grounded_share"], rate(report["grounded_share"])),
        (say["negative_reactions"], str(tact["negative_reactions"])),
        (say["brought_up_again"], str(tact["brought_up_again"])),
        (
            say["tokens"].format(calls=tokens["calls"]),
            f"{tokens['prompt'] + tokens['completion']:,}",
        ),
    ]


def rate(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def major_label(language: str, major: str) -> str:
    return str(table(language, "report")["majors"].get(major, major))


def reason_label(language: str, reason: str) -> str:
    meaning = table(language, "report")["reasons"].get(reason)
    return f"{meaning} ({reason})" if meaning else reason


def _bar(part: int, whole: int) -> str:
    return "█" * round(BAR * part / whole)
