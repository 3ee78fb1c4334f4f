"""The built-in settings, written as a user would write them."""

from typing import Any

from heartbeat.core.typed import plain

MODE_NAMES = ({"en": "default", "zh": "默认"}, {"en": "warm", "zh": "热情"}, {"en": "calm", "zh": "冷静"})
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
    return next((list(names.values()) for names in MODE_NAMES if plain(mode) in names.values()), [plain(mode)])


def built_in(language: str) -> dict[str, Any]:
    return {
        "enabled": True,
        "language": language,
        "timezone": "",
        "limits": {
            "active_hours": "09:00-23:00",
            "idle": "2h",
            "cooldown": "2h",
            "daily_cap": 5,
            "model_calls_per_day": 30,
            "timeout": "10m",
            "small_talk": True,
            "posture": "auto",
        },
        "timing": {"policy": "learned", "coefficient": 1.0, "working_hours": []},
        "modes": {
            names[language]: {"tone": tones[language], "coefficient": 1.0, "time_buckets": nodes}
            for names, tones, nodes in zip(MODE_NAMES, _MODE_TONES, _MODE_NODES, strict=True)
        },
        "style": {"ask": 30, "share": 70},
        "topics": {
            major: {"weight": weight, "subs": dict.fromkeys(subs, 10)} for major, weight, subs in _TOPICS[language]
        },
        "models": {},
        "channel": {"type": "console"},
        "sources": [],
        "concerns": {"commands": []},
        "questions": {"enabled": True, "extra": {}},
        "news": {"keywords": [], "feeds": []},
        "safety": {"message": ""},
        "screen": {"ack_max_chars": 300},
        "logs": {"archive_after": 12},
        "host": {"context_file": ""},
    }
