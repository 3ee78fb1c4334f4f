"""Simulations' results as text, side by side."""

from typing import Any

from heartbeat.insight.columns import HOUR_SCALE, columns, percent, sparkline
from heartbeat.insight.personas import User


def side_by_side(user: User, seed: int, forecasts: list[dict[str, Any]]) -> str:
    def row(name: str, cell: Any) -> list[object]:
        return [name, *map(cell, forecasts)]

    def shares(key: str) -> list[list[object]]:
        names = dict.fromkeys(name for one in forecasts for name in one[key])
        return [
            [
                f"  {name}",
                *(percent(one[key].get(name, 0), sum(one[key].values())) for one in forecasts),
            ]
            for name in names
        ]

    rows = [
        row("", lambda one: one["name"]),
        row("messages a day", lambda one: one["messages_per_day"]),
        row(
            "answered",
            lambda one: percent(sum(send["answered"] for send in one["sends"]), one["messages"]),
        ),
        row("model calls a day", lambda one: one["model_calls_per_day"]),
        row("prompt tokens a day", lambda one: one["prompt_tokens_per_day"]),
        row("hours", lambda one: sparkline(one["hours"])),
        row("", lambda _: HOUR_SCALE),
        row("topics", lambda _: ""),
        *shares("topics"),
        row("silent ticks", lambda one: sum(one["silences"].values())),
        *shares("silences"),
    ]
    likes = f", who likes {' and '.join(user.favourites)}" if user.favourites else ""
    heading = f"{user.name}{likes}: {user.days} days from {user.first_day}, seed {seed}"
    return f"{heading}\n\n{columns(rows)}"
