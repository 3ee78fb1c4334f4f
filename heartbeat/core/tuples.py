"""`NamedTuple` for the code that a silent tick loads.

The one in `typing` loads `ast` and checks every annotation, which takes several milliseconds.
"""

from collections import namedtuple
from typing import TYPE_CHECKING, Any


class _AsNamedTuple(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = type(name, (), body).__annotations__
        defaults = [body[field] for field in fields if field in body]
        made: Any = namedtuple(name, fields, defaults=defaults)  # type: ignore[misc]
        for key in body.keys() - fields.keys() - {"__classdictcell__"}:
            setattr(made, key, body[key])
        made.__annotations__ = fields
        return made


if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:
    NamedTuple = _AsNamedTuple("NamedTuple", (), {})
