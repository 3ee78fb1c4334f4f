"""A section of the settings is a class, and its annotations say how each key is read."""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from types import UnionType
from typing import Annotated, Any, ClassVar, get_args, get_origin

from heartbeat.core.clock import Windows
from heartbeat.core.record import Record
from heartbeat.core.secrets import Secret
from heartbeat.settings import readers as read

Duration = Annotated[float, read.duration]
Deadline = Annotated[float, read.deadline]
Hours = Annotated[Windows, read.windows]
Url = Annotated[str, read.url]
BaseUrl = Annotated[str, lambda value: read.url(value).rstrip("/")]
Command = Annotated[tuple[str, ...], read.command]
NO_SECRET = Secret()

_BY_TYPE: dict[type, read.Reader] = {
    bool: read.flag,
    int: read.number(whole=True),
    float: read.number(),
    str: read.text,
    Secret: lambda value: Secret(read.text(value)),
}


class Section(Record):
    """A key with no default must be given, and so must one of the keys in `either`."""

    either: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def read(cls, value: Any) -> Any:
        """Raises `Problems` with everything that is wrong in it."""
        needed = cls.required_keys()
        if cls.either and not any(read.lowered(value).get(key) for key in cls.either):
            needed.append(" or ".join(cls.either))
        section = read.table(cls, needed, **readers_of(cls))(value)
        section.check()
        return section

    @classmethod
    def required_keys(cls) -> list[str]:
        return [key for key in cls.field_types if not hasattr(cls, key)]

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        """As a user would write them."""
        return {key: _as_written(getattr(cls, key)) for key in cls.field_types if hasattr(cls, key)}

    def check(self) -> None:
        """Raise ValueError if keys that are each right do not go together."""


def written(default: object) -> Any:
    """A default in the form of the file, which is read like the user's own value."""
    return default


def readers_of(section: type[Section]) -> dict[str, read.Reader]:
    return {key: reader_for(annotation) for key, annotation in section.field_types.items()}


@cache
def reader_for(annotation: Any) -> read.Reader:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        reader: read.Reader = inner[-1]
        return reader
    if origin is UnionType:  # X | None, where None is only the default
        return reader_for(inner[0])
    if origin is tuple:
        return read.listed(reader_for(inner[0]))
    if origin is Mapping:
        return read.named(reader_for(inner[1]))
    if issubclass(annotation, Section):
        return read.cached(annotation.read)
    if issubclass(annotation, Enum):
        return read.member_of(annotation)
    return _BY_TYPE[annotation]


def is_secret(annotation: Any) -> bool:
    return annotation is Secret or Secret in get_args(annotation)


def _as_written(default: Any) -> Any:
    if isinstance(default, Section):
        return default.defaults()
    if isinstance(default, Enum):
        return default.value
    if isinstance(default, Mapping):
        return dict(default)
    return list(default) if isinstance(default, tuple) else default
