"""Kernels whose memory the simd engine lays out or walks in an order of its own."""

from dataclasses import replace

import kernel
import walks
from data import any_value, keep, observe
from expressions import hidden, index, input_element, literal, small_count
from model import I32, INPUT_LENGTH, NUMBERS, Scope, Spread, Statement, Value, statement, unbounded


def mixed_frame(scope: Scope) -> Statement | None:
    """Arrays of several types in one object, as all of a thread's are in nvcc's frame."""
    if not scope.can_nest():
        return None
    name = scope.plan.fresh_name("frame")
    members = [(f"m{i}", scope.random.choice(NUMBERS), scope.random.choice((1, 2, 3, 6, 9, 90))) for i in range(3)]

    def elements() -> tuple[Value, ...]:
        apart = scope.without_tile()
        return tuple(
            unbounded(f"{name}.{member}[{index(apart, scope.any_spread(), length)}]", kind, Spread.THREAD)
            for member, kind, length in members
        )

    cells = elements()
    inner = replace(scope, readable=scope.readable + cells, writable=scope.writable + cells, depth=scope.depth + 1)
    declarations = " ".join(f"{kind.name} {member}[{length}];" for member, kind, length in members)
    return statement(
        f"{{ struct alignas(8) {{ {declarations} }} {name} = {{}};",
        *(statement(f"{cell} = {any_value(scope, cell.type)};") for cell in cells + elements()),
        *inner.body(),
        *(keep(scope, cell) for cell in elements()),
        "}",
    )


def shifted_tile(scope: Scope) -> Statement | None:
    """Reads a neighbour's element of shared memory, as a scan does, if the tile holds one."""
    plan = scope.plan
    if not plan.shared or scope.control != Spread.BLOCK:
        return None
    position = f"tid + {scope.random.randint(-20, 20) + scope.random.choice((0, 2 * plan.threads))}"
    read = observe(scope, unbounded(f"tile[{position}]", plan.shared, Spread.THREAD))
    return statement("__syncthreads();", f"if ((u32)({position}) < {plan.shared_length})", read, "__syncthreads();")


def store_by_rows(scope: Scope) -> Statement:
    """One thread in each eight, at most, stores to a place that they share."""
    kind, count = scope.random.choice(NUMBERS), scope.plan.threads // 8 + 1
    cell = f"{scope.plan.fresh_output(kind.name, count * scope.plan.blocks)}[bid * {count} + tid / 8]"
    return statement(f"if (tid % 8 == {scope.random.randrange(8)}) {cell} = canonical({any_value(scope, kind)});")


def long_grid_stride_loop(scope: Scope) -> Statement | None:
    """Has enough rounds for the warps to take turns."""
    if not scope.can_nest():
        return None
    plan, kind = scope.plan, scope.random.choice(NUMBERS)
    name, length = plan.fresh_name("k"), scope.random.randint(1, min(40 * plan.all_threads, INPUT_LENGTH))
    element = input_element(kind, Value(name, I32, Spread.THREAD, 0, length - 1))
    copy = statement(f"{plan.fresh_output(kind.name, length)}[{name}] = canonical({element});")
    head = f"for (int {name} = gid; {name} < {hidden(literal(length, I32))}; {name} += ALL_THREADS) {{"
    return statement(head, observe(scope, element), *([copy] if scope.chance(0.5) else []), "}")


def chain(scope: Scope) -> Statement:
    """A loop in which each round waits for the last, as often for all threads or not."""
    name, rounds = scope.plan.fresh_name("round"), small_count(scope, scope.any_spread(), 60)
    step = statement(f"hash = hash * hash * {2 * scope.random.randrange(500) + 1}u + gid;")
    return statement(f"for (int {name} = {rounds}; {name} > 0; {name}--)", step)


FAVOURITES = (
    mixed_frame,
    shifted_tile,
    walks.record_loads,
    walks.row_walk,
    store_by_rows,
    long_grid_stride_loop,
    chain,
)


def generate(seed: int) -> kernel.Kernel:
    return kernel.generate(seed, FAVOURITES * 2)
