"""A frozen dataclass for the code that a silent tick loads.

Importing `dataclasses` and defining that tick's forty classes with it would take half as long
again as the whole tick. Type checkers treat a `Record` as they treat a dataclass.
"""

from typing import Any, ClassVar, Self, dataclass_transform, get_origin


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record:
    """Annotated attributes are its fields, and their values are the defaults."""

    field_types: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        own = cls.__annotations__.items()
        inherited = [base.field_types for base in cls.__bases__ if issubclass(base, Record)]
        cls.field_types = {name: kind for base in inherited for name, kind in base.items()}
        cls.field_types |= {name: kind for name, kind in own if _is_field(kind)}

    def __init__(self, **fields: Any) -> None:
        if unknown := fields.keys() - self.field_types.keys():
            raise TypeError(f"{type(self).__name__} has no field {unknown.pop()}")
        vars(self).update(fields)

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.field_types}

    def replace(self, **changes: Any) -> Self:
        return type(self)(**self.as_dict() | changes)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(tuple(self.as_dict().values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.as_dict()})"


def _is_field(annotation: object) -> bool:
    origin: object = get_origin(annotation)
    return origin is not ClassVar
