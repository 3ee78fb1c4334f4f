"""The built-in modes and topics of each language, written as a user would write them."""

from typing import Any

from heartbeat.core.parsing import plain

# The major under which `init` files the owner's own interests.
INTERESTS_MAJOR = {"en": "interests", "zh": "兴趣"}
MODE_NAMES = (
    {"en": "default", "zh": "默认"},
    {"en": "warm", "zh": "热情"},
    {"en": "calm", "zh": "冷静"},
)
_MODE_TONES = (
    {"en": "everyday, casual", "zh": "日常、随意"},
    {"en": "forthcoming, warm", "zh": "主动、热情"},
    {"en": "restrained, brief", "zh": "克制、简短"},
)
_MODE_NODES = (
    {"09:00": 0.1, "12:00": 0.4, "17:00": 0.7, "21:00": 0.7},
    {"09:00": 0.5, "13:00": 0.5, "17:00": 0.8, "21:00": 0.8},
    {"09:00": 0.05, "12:00": 0.1, "17:00": 0.4, "21:00": 0.3},
)
_TOPICS = {
    "en": (
        ("games", 20, ("indie games", "classic games", "co-op games", "game music", "board games")),
        ("news", 20, ("technology", "science", "space", "odd stories", "gadgets")),
        ("sports", 15, ("football", "basketball", "running", "tennis", "hiking")),
        ("culture", 15, ("films", "music", "books", "history", "museums")),
        ("daily life", 10, ("food", "weather", "weekends", "taking a break", "travel")),
    ),
    "zh": (
        ("游戏", 20, ("独立游戏", "经典老游戏", "联机游戏", "游戏音乐", "桌游")),
        ("新闻", 20, ("科技新闻", "科学发现", "太空探索", "奇闻轶事", "数码产品")),
        ("体育", 15, ("足球", "篮球", "跑步", "羽毛球", "徒步")),
        ("文化", 15, ("电影", "音乐", "读书", "历史", "展览")),
        ("日常", 10, ("美食", "天气", "周末", "休息", "旅行")),
    ),
}


def spellings(mode: str) -> list[str]:
    """A built-in mode answers to both of its names."""
    return next(
        (list(names.values()) for names in MODE_NAMES if plain(mode) in names.values()),
        [plain(mode)],
    )


def is_stock_topic(pair: tuple[str, str]) -> bool:
    stock = (topic for topics in _TOPICS.values() for topic in topics)
    return any(pair[0] == major and pair[1] in subs for major, _, subs in stock)


def modes_and_topics(language: str) -> dict[str, Any]:
    modes = {
        names[language]: {"tone": tones[language], "coefficient": 1.0, "time_buckets": nodes}
        for names, tones, nodes in zip(MODE_NAMES, _MODE_TONES, _MODE_NODES, strict=True)
    }
    topics = {
        major: {"weight": weight, "subs": dict.fromkeys(subs, 10)}
        for major, weight, subs in _TOPICS[language]
    }
    return {"modes": modes, "topics": topics}
