"""Records of counts, which add up field by field."""

from dataclasses import astuple, dataclass
from operator import add
from typing import Self


@dataclass(frozen=True)
class Counts:
    def __add__(self, other: Self) -> Self:
        return type(self)(*map(add, astuple(self), astuple(other)))
