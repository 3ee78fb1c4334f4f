"""What the settings of channels and sources share, and those of search engines and voices.

They stand apart from the code that uses them, so that a silent tick loads none of that.
"""

from functools import cache
from typing import Annotated, Any, ClassVar, Self

from heartbeat.core.parsing import plain
from heartbeat.core.secrets import Secret
from heartbeat.settings import readers as read
from heartbeat.settings.section import (
    NO_SECRET,
    BaseUrl,
    Command,
    Deadline,
    Section,
    Url,
    is_secret,
)

LONGEST_NTFY_TOPIC = 64


class Service(Section):
    """A table whose `type` says which class reads the rest of it."""

    type: ClassVar[str]
    timeout: Deadline = 30

    @classmethod
    def types(cls) -> dict[str, Any]:
        return {kind.type: kind for kind in cls.__subclasses__()}

    @classmethod
    def read(cls, value: Any) -> Self:
        keys = {key: item for key, item in read.mapping(value).items() if plain(key) != "type"}
        given, kinds = read.lowered(value).get("type", ""), cls.types()
        kind = kinds[read.read_each([("type", read.choice(*kinds), given)])["type"]]
        service: Self = super(Service, kind).read(keys)
        return service


class TelegramBot(Section):
    token: Secret
    chat_id: str
    message_thread_id: Annotated[str, lambda value: str(read.number(whole=True)(value) or "")] = ""
    base_url: BaseUrl = "https://api.telegram.org"


class FeishuApp(Section):
    app_id: str
    app_secret: Secret
    base_url: BaseUrl = "https://open.feishu.cn"


class OneBotServer(Section):
    either: ClassVar[tuple[str, ...]] = ("user_id", "group_id")
    base_url: BaseUrl
    user_id: str = ""
    group_id: str = ""
    token: Secret = NO_SECRET


class NtfyTopic(Section):
    topic: str
    base_url: BaseUrl = "https://ntfy.sh"
    token: Secret = NO_SECRET

    def check(self) -> None:
        if len(self.topic) > LONGEST_NTFY_TOPIC:
            raise ValueError(
                f"ntfy takes topics of at most {LONGEST_NTFY_TOPIC} characters, and the topic for"
                ' replies adds "-replies" to the name; shorten it'
            )


class SearchEngine(Service):
    pass


class Searxng(SearchEngine):
    type: ClassVar[str] = "searxng"
    base_url: BaseUrl


class Tavily(SearchEngine):
    type: ClassVar[str] = "tavily"
    api_key: Secret
    base_url: BaseUrl = "https://api.tavily.com"


class Brave(SearchEngine):
    type: ClassVar[str] = "brave"
    api_key: Secret
    base_url: BaseUrl = "https://api.search.brave.com"


class SearchFeed(SearchEngine):
    type: ClassVar[str] = "feed"
    url: Url

    def check(self) -> None:
        if "{query}" not in self.url:
            raise ValueError("url needs {query} where the words to search for go")

    def url_for(self, query: str) -> str:
        from urllib.parse import quote  # A silent tick searches for nothing.

        return self.url.replace("{query}", quote(query, safe=""))


class Voice(Service):
    @classmethod
    def read(cls, value: Any) -> Self:
        """Its type may be left out."""
        kind = CommandVoice if "command" in read.mapping(value) else EndpointVoice
        return super().read({"type": kind.type} | value)


class CommandVoice(Voice):
    type: ClassVar[str] = "command"
    command: Command


class EndpointVoice(Voice):
    type: ClassVar[str] = "openai"
    base_url: BaseUrl
    model: str
    voice: str
    api_key: Secret = NO_SECRET
    format: str = "opus"


@cache
def secret_keys() -> set[str]:
    """The keys that hold a secret in any service, or in a model."""
    families = Service.__subclasses__()
    fields = (kind.field_types.items() for family in families for kind in family.types().values())
    return {key for items in fields for key, annotation in items if is_secret(annotation)}
