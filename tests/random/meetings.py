"""Steps in which lanes call warp functions under computed masks, from one site or from several."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from operator import xor

from model import Spread, Statement
from oracle import Memory, Place, Step, Term, Thread, absorb, absorbing, combined, grouped, named, number, run

Values = dict[int, int]  # what each lane of a group brings


@dataclass(frozen=True)
class Function:
    call: str  # of {mask}, {value} and {source}, the next lane of the mask
    result: Callable[[Values, int], int]  # for a lane
    needs_exact_mask: bool = False


def lanes_with(values: Values, test: Callable[[int], object]) -> int:
    return sum(1 << lane for lane, value in values.items() if test(value))


def next_lane(values: Values, lane: int) -> int:
    return min((other for other in values if other > lane), default=min(values))


FUNCTIONS = (
    Function("__shfl_sync({mask}, {value}, {source})", lambda v, lane: v[next_lane(v, lane)], True),
    Function("__ballot_sync({mask}, {value} & 2)", lambda values, _: lanes_with(values, lambda value: value & 2)),
    Function("__match_any_sync({mask}, {value} % 4)", lambda v, lane: lanes_with(v, lambda x: x % 4 == v[lane] % 4)),
    Function("__reduce_add_sync({mask}, {value})", lambda values, _: sum(values.values())),
    Function("__reduce_xor_sync({mask}, {value})", lambda values, _: reduce(xor, values.values())),
    Function(
        "exchange_in_warp({mask}, cells + 32 * warp, lane, {source}, {value})",
        lambda v, lane: v[next_lane(v, lane)],
        True,
    ),
)


def partition(place: Place, is_exact: bool) -> tuple[str, Term]:
    """Returns a mask, and what the lanes that it names have in common."""
    lanes = f"__ballot_sync({place.mask}, 1)" if is_exact or place.chance(0.2) else place.mask
    width, side, label = place.random.choice((2, 4, 8, 16)), place.test(), place.below(3)
    return place.random.choice(
        (
            (f"{lanes}", number(0)),
            (f"{lanes} & {(1 << width) - 1}u << (lane & {32 - width})", combined(named("lane"), "/", width)),
            (f"same_side({lanes}, {side})", side),
            (f"__match_any_sync({place.mask}, {label})", label),
        )
    )


def arrange(place: Place, choice: str, sites: list[list[str | Statement]]) -> list[str | Statement]:
    """Each lane goes to the site that `choice` numbers, in one of the ways that make it wait for the others."""
    if len(sites) == 1:
        loop = f"for (u32 round = 0; round < 3 + zero; round++) if (round == {choice})"
        return [f"{loop if place.chance(0.6) else ''} {{", *sites[0], "}"]
    parts: list[str | Statement] = []
    is_chain = place.chance(0.4)
    for index, site in enumerate(sites):
        # The compiler must not see that the tests of conditionals in a row exclude one another.
        head = f"{'else ' * (index > 0)}if ({choice} == {index})" if is_chain else f"if ({choice} == {index} + zero)"
        parts += [f"{head} {{", *site, "}"]
    return parts


def meeting(place: Place) -> Step | None:
    if not place.mask:
        return None
    function, target, name = place.random.choice(FUNCTIONS), place.variable(), place.script.fresh_name("met")
    mask, key = partition(place, function.needs_exact_mask)
    count = place.random.choice((1, 1, 2, 2, 2, 2, 2, 3))
    choice = place.below(count if count > 1 else 3)
    values = [place.value() for _ in range(count)]
    detours = [place.inside(Spread.THREAD).body(1) if place.can_nest() and place.chance(0.2) else [] for _ in values]
    if place.ticket and place.chance(0.7):  # nobody knows which site a lane takes, so all do the same
        choice, values, detours = (
            Term(f"{place.ticket} % {max(count, 2)}", lambda _: 0),
            values[:1] * count,
            [[]] * count,
        )

    def action(threads: list[Thread], memory: Memory) -> None:
        for thread in threads:
            thread[f"{name}_key"], thread[f"{name}_site"] = key.of(thread), choice.of(thread) % count
        for site, detour in enumerate(detours):
            run(detour, [thread for thread in threads if thread[f"{name}_site"] == site], memory)
        for group in grouped(threads, lambda thread: (thread["bid"], thread["warp"], thread[f"{name}_key"])):
            brought = {thread["lane"]: values[thread[f"{name}_site"]].of(thread) for thread in group}
            for thread in group:
                absorb(thread, target, function.result(brought, thread["lane"]))

    calls = [function.call.format(mask=f"{name}_mask", value=value, source=f"{name}_from") for value in values]
    sites: list[list[str | Statement]] = [
        [*detour, f"    {name} = {call};"] for detour, call in zip(detours, calls, strict=True)
    ]
    start = f"{{ u32 {name} = 0, {name}_site = {choice}, {name}_mask = {mask};"
    start += f" u32 {name}_from = next_lane({name}_mask, lane);" * function.needs_exact_mask
    return Step([start, *arrange(place, f"{name}_site", sites), absorbing(target, name), "}"], action=action)


def masked_branch(place: Place) -> Step | None:
    """A divergent branch whose arm knows its lanes."""
    if not place.mask or not place.can_nest():
        return None
    name, test = place.script.fresh_name("mask"), place.test()
    body = replace(place.inside(Spread.THREAD), mask=name).body()
    return Step(
        [f"{{ const u32 {name} = __ballot_sync({place.mask}, {test});", f"if {test} {{", *body, "} }"],
        action=lambda threads, memory: run(body, [thread for thread in threads if test.of(thread)], memory),
    )
