"""What the generator knows while it writes a kernel: types, values, statements and scopes.

Two facts keep a kernel well defined. Each integer value has an interval, so indices stay in bounds and signed
arithmetic never overflows. Each value and each place has a spread, so barriers and warp functions are reached by
all the threads that they wait for. The compiler is told neither.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from random import Random

INPUT_LENGTH = 8192  # elements in each input array; harness.cuh agrees
MAX_DEPTH = 3


class Spread(IntEnum):
    """The widest group of threads that is sure to agree on a value or a branch."""

    BLOCK = 0
    WARP = 1
    THREAD = 2


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    low: int = 0
    high: int = 0

    @property
    def is_float(self) -> bool:
        return self.low == self.high

    def holds(self, low: int, high: int) -> bool:
        return self.low <= low and high <= self.high


I8, I16, I32, I64 = (Type(f"i{n}", n, -(1 << n - 1), (1 << n - 1) - 1) for n in (8, 16, 32, 64))
U8, U16, U32, U64 = (Type(f"u{n}", n, 0, (1 << n) - 1) for n in (8, 16, 32, 64))
BOOL, F32, F64 = Type("bool", 1, 0, 1), Type("float", 32), Type("double", 64)
# Repeats are weights.
INTEGERS = (I8, U8, I16, U16, I32, I32, I32, U32, U32, U32, I64, U64)
NUMBERS = (*INTEGERS, F32, F32, F32, F64)


@dataclass(frozen=True)
class Value:
    """An expression without side effects, which binds as tightly as a cast."""

    text: str
    type: Type
    spread: Spread
    low: int
    high: int

    def __str__(self) -> str:
        return self.text


def unbounded(text: str, kind: Type, spread: Spread) -> Value:
    return Value(text, kind, spread, kind.low, kind.high)


@dataclass
class Statement:
    """Lines and nested statements. A kernel stays well defined when any statement is deleted whole."""

    parts: list[str | Statement]
    deleted: bool = False

    def lines(self) -> Iterator[str]:
        for part in self.parts:
            if isinstance(part, str):
                yield part
            elif not part.deleted:
                yield from ("    " + line for line in part.lines())

    def descendants(self) -> Iterator[Statement]:
        """Yields outer statements first, and skips the inside of one that the caller has just deleted."""
        for part in self.parts:
            if isinstance(part, Statement) and not part.deleted:
                yield part
                if not part.deleted:
                    yield from part.descendants()


def statement(*parts: str | Statement) -> Statement:
    return Statement(list(parts))


@dataclass(frozen=True)
class Jump:
    text: str
    tolerance: Spread  # how far threads may disagree on taking it


Maker = Callable[["Scope"], "Statement | None"]


@dataclass
class Plan:
    """What holds for a whole kernel."""

    random: Random
    block: tuple[int, int, int]
    grid: tuple[int, int, int]
    makers: list[Maker]
    budget: int  # statements still to write
    whole_warps: bool = True  # every warp has 32 lanes, which exit together
    shared: Type | None = None  # the elements of the shared array `tile`
    shared_length: int = 0
    output_bytes: int = 0
    names: int = 0

    @property
    def threads(self) -> int:
        return self.block[0] * self.block[1] * self.block[2]

    @property
    def blocks(self) -> int:
        return self.grid[0] * self.grid[1] * self.grid[2]

    @property
    def all_threads(self) -> int:
        return self.threads * self.blocks

    def fresh_name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def fresh_output(self, type_name: str, length: int) -> str:
        """Returns a zeroed array that no other statement touches."""
        offset = self.output_bytes
        self.output_bytes += 16 * length
        return f"(({type_name} *)(out + {offset}))"


@dataclass(frozen=True)
class Scope:
    """What a statement may do at one place in a kernel."""

    plan: Plan
    readable: tuple[Value, ...]
    writable: tuple[Value, ...] = ()
    indices: tuple[Value, ...] = ()  # thread indices and loop counters
    jumps: tuple[Jump, ...] = ()
    control: Spread = Spread.BLOCK  # how far threads may disagree on getting here
    mask: str | None = "~0u"  # the lanes that get here, give or take those that have exited
    own_cell: str | None = None  # the element of `tile` that only this thread uses; None while all read all of it
    depth: int = 0
    random: Random = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "random", self.plan.random)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def any_spread(self, limit: Spread = Spread.THREAD) -> Spread:
        return min(limit, self.random.choices(list(Spread), (3, 1, 5))[0])

    def inside(self, spread: Spread) -> Scope:
        """The scope under a branch, or in a region with jumps, on which threads disagree this far."""
        return replace(
            self,
            jumps=tuple(jump for jump in self.jumps if jump.tolerance >= spread),
            control=max(self.control, spread),
            mask=None if spread == Spread.THREAD else self.mask,
            depth=self.depth + 1,
        )

    def with_index(self, index: Value) -> Scope:
        return replace(self, readable=(*self.readable, index, index), indices=(*self.indices, index, index))

    def with_jumps(self, tolerance: Spread, *texts: str) -> Scope:
        added = tuple(Jump(text, tolerance) for text in texts)
        return replace(self, jumps=self.without_jumps(*texts).jumps + added)

    def without_jumps(self, *texts: str) -> Scope:
        return replace(self, jumps=tuple(jump for jump in self.jumps if jump.text not in texts))

    def without_tile(self) -> Scope:
        """For expressions that are evaluated while `tile` is used in another way."""
        return replace(self, plan=replace(self.plan, shared=None))

    def can_nest(self) -> bool:
        return self.depth < MAX_DEPTH and self.plan.budget > 1

    def next_statement(self) -> Statement:
        self.plan.budget -= 1
        while True:
            if made := self.random.choice(self.plan.makers)(self):
                return made

    def body(self, most: int = 3) -> list[Statement]:
        made = [self.next_statement()]
        for _ in range(self.random.randrange(most)):
            if self.plan.budget > 0:
                made.append(self.next_statement())
        return made
