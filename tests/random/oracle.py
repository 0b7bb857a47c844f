"""Kernels that carry their own meaning, so that the host can work out what they must leave in memory.

Each step is both CUDA and a function on the threads that reach it. All threads take a step before any takes the next.
That is only one of the orders that a GPU may choose, but in a kernel without races every order gives the same answer.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from random import Random

from model import Spread, Statement

WORD = (1 << 32) - 1
VARIABLES = ("a", "b", "c")
MAX_DEPTH = 2

Thread = dict[str, int]  # its variables, by their names in CUDA
Memory = defaultdict[int, int]  # the words of the output
Action = Callable[[list[Thread], Memory], None]


@dataclass(frozen=True)
class Term:
    """A u32 expression without side effects, which binds as tightly as a cast."""

    text: str
    of: Callable[[Thread], int]

    def __str__(self) -> str:
        return self.text


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "^": lambda a, b: a ^ b,
    "&": lambda a, b: a & b,
    "/": lambda a, b: a // b,
    "%": lambda a, b: a % b,
    "<": lambda a, b: a < b,
}


def named(name: str) -> Term:
    return Term(name, lambda thread: thread[name])


def number(value: int) -> Term:
    return Term(f"{value}u", lambda _: value)


def combined(left: Term, operator: str, right: Term | int) -> Term:
    other, function = number(right) if isinstance(right, int) else right, OPERATORS[operator]
    return Term(f"({left} {operator} {other})", lambda thread: function(left.of(thread), other.of(thread)) & WORD)


def hidden(value: int) -> Term:
    """A number that the compiler does not know."""
    return Term(f"({value}u + zero)", lambda _: value)


@dataclass
class Step(Statement):
    action: Action = field(kw_only=True)


def run(steps: Iterable[Step], threads: list[Thread], memory: Memory) -> None:
    for step in steps:
        if not step.deleted:
            step.action([thread for thread in threads if "exited" not in thread], memory)


def grouped(threads: list[Thread], key: Callable[[Thread], Hashable]) -> Iterable[list[Thread]]:
    groups = defaultdict(list)
    for thread in threads:
        groups[key(thread)].append(thread)
    return groups.values()


def absorbing(target: str, text: str) -> str:
    return f"{target} = {target} * 5 + ({text});"


def absorb(thread: Thread, target: str, value: int) -> None:
    thread[target] = (thread[target] * 5 + value) & WORD


def hash_of(memory: Memory, words: int) -> str:
    """What print_hash in harness.cuh prints."""
    state = 0
    for at in range(0, words, 2):
        state = (state ^ state >> 29 ^ (memory[at] & WORD | (memory[at + 1] & WORD) << 32)) * 0x9E3779B97F4A7C15
        state &= (1 << 64) - 1
    return f"{state:016x}"


@dataclass
class Script:
    """What holds for a whole kernel."""

    random: Random
    threads: int
    blocks: int
    makers: list[Callable[[Place], Step | None]]
    budget: int  # steps still to write
    words: int = 0
    names: int = 0
    has_exits: bool = False

    def fresh_name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def fresh_words(self, count: int) -> int:
        """Returns the index of zeroed words that no other step touches."""
        self.words += count + count % 2
        return self.words - count - count % 2


@dataclass(frozen=True)
class Place:
    """What a step may do at one place in a kernel."""

    script: Script
    control: Spread = Spread.BLOCK  # how far threads may disagree on getting here
    mask: str | None = "~0u"  # the lanes that get here, give or take those that have exited
    counters: tuple[str, ...] = ()  # of the loops around it, each below 3
    ticket: str | None = None  # a variable whose value depends on the order in which threads ran
    depth: int = 0

    @property
    def random(self) -> Random:
        return self.script.random

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def variable(self) -> str:
        return self.random.choice(VARIABLES)

    def any_spread(self) -> Spread:
        return self.random.choice(list(Spread))

    def value(self, spread: Spread = Spread.THREAD) -> Term:
        """Threads may disagree on it this far. Whole blocks agree on `loaded`, but the compiler cannot know."""
        names = (("bid", "loaded", "given"), ("warp",), ("tid", "lane", *VARIABLES, *VARIABLES))[spread]
        term = named(self.random.choice(names))
        if self.counters and self.control <= spread and self.chance(0.5):
            term = combined(term, "+", named(self.random.choice(self.counters)))
        # Nothing that widens into much code, since compiling is all of the cost.
        operator, operand = self.random.choice((("+", 1), ("+", 6), ("*", 3), ("^", 5), ("/", 2), ("/", 8), ("", 0)))
        return combined(term, operator, operand) if operator else term

    def below(self, limit: int, spread: Spread = Spread.THREAD) -> Term:
        power = 1 << (limit - 1).bit_length()
        return combined(combined(combined(self.value(spread), "%", power), "*", limit), "/", power)

    def test(self, spread: Spread = Spread.THREAD) -> Term:
        if spread == Spread.THREAD and self.chance(0.4):
            return combined(named("tid"), "<", hidden(self.random.randint(1, self.script.threads)))
        return combined(self.below(4, spread), "<", self.random.randint(1, 3))

    def inside(self, spread: Spread) -> Place:
        mask = None if spread == Spread.THREAD else self.mask
        return replace(self, control=max(self.control, spread), mask=mask, depth=self.depth + 1)

    def can_nest(self) -> bool:
        return self.depth < MAX_DEPTH and self.script.budget > 0

    def has_all_threads(self) -> bool:
        return self.control == Spread.BLOCK and not self.script.has_exits

    def own_words(self, count: int) -> Term:
        """The index of zeroed words for each block and each round of the loops around."""
        first, parts = named("bid"), self.script.blocks
        for counter in self.counters:
            first, parts = combined(combined(first, "*", 3), "+", named(counter)), 3 * parts
        return combined(combined(first, "*", count), "+", self.script.fresh_words(count * parts))

    def next_step(self) -> Step:
        self.script.budget -= 1
        while True:
            if made := self.random.choice(self.script.makers)(self):
                return made

    def body(self, most: int = 2) -> list[Step]:
        return [self.next_step() for _ in range(self.random.randint(1, most)) if self.script.budget > 0]
