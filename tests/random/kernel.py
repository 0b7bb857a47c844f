"""Turns a seed into a kernel and its launch, and kernels into a program that prints a hash of each one's output."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import collectives
import control
import data
import waits
import walks
from expressions import expression
from model import (
    BOOL,
    F32,
    I16,
    I32,
    I64,
    NUMBERS,
    U8,
    U32,
    Jump,
    Maker,
    Plan,
    Scope,
    Spread,
    Statement,
    Value,
    statement,
    unbounded,
)

USUAL_BLOCKS = (
    *((width, 1, 1) for width in (32, 64, 64, 96, 128, 128, 256, 1024)),
    *((16, 16, 1), (16, 4, 1), (16, 2, 2), (8, 8, 1), (8, 4, 2), (32, 4, 1), (64, 2, 1), (4, 4, 4), (2, 16, 1)),
)
GRIDS = ((1, 1, 1), (2, 1, 1), (2, 1, 1), (3, 1, 1), (2, 2, 1), (1, 2, 2))

# A kernel draws on only some of the optional makers, so that rare combinations come up densely.
BASIC_MAKERS: list[Maker] = [*[data.assign] * 5, data.observe, *[control.branch, control.jump] * 2]
OPTIONAL_MAKERS: list[list[Maker]] = [
    [control.counted_loop] * 2,
    [control.counted_loop, control.halving_loop],
    [control.grid_stride_loop, control.pointer_loop],
    [control.switch],
    [control.forward_goto, control.forward_goto, control.irreducible_loop],
    [control.guarded_index] * 2,
    [data.store, data.store, data.store_by_one_thread],
    [data.global_atomic],
    [data.local_array],
    [data.aggregate, data.chosen_pointer],
    [data.call],
    [walks.record_loads, walks.record_stores],
    [walks.row_walk] * 2,
    [walks.divide, walks.butterfly],
    [waits.locked_sum, waits.relay],
    [collectives.barrier] * 3,
    [collectives.shuffle, collectives.shuffle, collectives.vote],
    [collectives.match_or_reduce, collectives.warp_exchange],
    [collectives.masked_branch, collectives.masked_loop],
]
SHARED_MAKERS: list[Maker] = [
    *[collectives.shared_phase] * 3,
    *[collectives.shared_store] * 2,
    collectives.shared_atomic,
    collectives.tree_reduction,
]


@dataclass
class Kernel:
    seed: int
    definition: Statement
    launch: str
    answer: Callable[[], str] | None = None  # the hash that it must print, if the host can tell


def make_plan(seed: int) -> Plan:
    random = Random(seed)
    odd = (
        (random.randint(1, 200), 1, 1),
        (random.choice((8, 16, 32, random.randint(1, 40))), random.randint(2, 7), 1),
        (random.randint(1, 9), random.randint(1, 5), random.randint(2, 4)),
    )
    block = random.choice(USUAL_BLOCKS if random.random() < 0.65 else odd)
    makers = BASIC_MAKERS + [maker for group in random.sample(OPTIONAL_MAKERS, 5) for maker in group]
    plan = Plan(random, block, random.choice(GRIDS), makers, budget=random.randint(6, 16))
    plan.whole_warps = plan.threads % 32 == 0
    if random.random() < 0.4:
        plan.shared, plan.shared_length = random.choice(NUMBERS), 3 * plan.threads
        plan.makers += SHARED_MAKERS
    return plan


def thread_indices(plan: Plan) -> tuple[Value, ...]:
    counts = (
        *[("threadIdx.x", U32, Spread.THREAD, plan.block[0])] * 3,
        *[("threadIdx.y", U32, Spread.THREAD, plan.block[1])] * (2 * (plan.block[1] > 1)),
        *[("threadIdx.z", U32, Spread.THREAD, plan.block[2])] * (plan.block[2] > 1),
        *[("tid", I32, Spread.THREAD, plan.threads), ("gid", I32, Spread.THREAD, plan.all_threads)] * 2,
        ("lane", I32, Spread.THREAD, 32),
        ("warp", I32, Spread.WARP, (plan.threads + 31) // 32),
        *[("threadIdx.y", U32, Spread.WARP, plan.block[1])] * (plan.block[0] % 32 == 0 and plan.block[1] > 1),
        ("blockIdx.x", U32, Spread.BLOCK, plan.grid[0]),
        ("bid", I32, Spread.BLOCK, plan.blocks),
        ("blockDim.x", U32, Spread.BLOCK, plan.block[0] + 1),
    )
    return tuple(Value(text, kind, spread, 0, count - 1) for text, kind, spread, count in counts)


def outermost_scope(plan: Plan) -> Scope:
    members = (unbounded("options.scale", F32, Spread.BLOCK), unbounded("options.wide", I64, Spread.BLOCK))
    scope = Scope(plan, readable=(*members, unbounded("options.tag", U8, Spread.BLOCK)), indices=thread_indices(plan))
    if scope.chance(0.4):
        tolerance = scope.any_spread()
        plan.whole_warps &= tolerance != Spread.THREAD
        scope = replace(scope, jumps=(Jump("return;", tolerance),))
    if scope.chance(0.15):  # a parameter that is written needs a copy for each thread
        written = (unbounded("options.level", I16, Spread.THREAD),)
        scope = replace(scope, readable=scope.readable + written, writable=written)
    return replace(scope, own_cell=collectives.own_shared_cell(scope)) if plan.shared else scope


def declare_tile(plan: Plan, dynamic: bool) -> list[str]:
    if not plan.shared:
        return []
    name, length = plan.shared.name, plan.shared_length
    return [
        f"    {name} *const tile = ({name} *)dynamic_shared;" if dynamic else f"    __shared__ {name} tile[{length}];",
        f"    fill_tile(tile, tid, {plan.threads});",
    ]


def launch_line(plan: Plan, seed: int, shared_bytes: int) -> str:
    size = "{}" if plan.random.random() < 0.5 else "at_run_time({})"
    block = ", ".join(size.format(extent) for extent in plan.block)
    launch = f"kernel_{seed}<<<dim3{plan.grid}, dim3({block}), {shared_bytes}>>>(ARGUMENTS)"
    return f"    RUN({seed}, {plan.output_bytes}, ({launch}));"


def generate(seed: int, favourites: tuple[Maker, ...] = ()) -> Kernel:
    plan = make_plan(seed)
    plan.makers += favourites
    scope, dynamic = outermost_scope(plan), plan.random.random() < 0.4
    flat = plan.block[1:] == plan.grid[1:] == (1, 1)
    parts: list[str | Statement] = [
        f"__global__ void __launch_bounds__({plan.threads}) kernel_{seed}(PARAMETERS)",
        "{",
        f"    {'FLAT_INDICES' if flat else 'INDICES'};",
        f"    u32 hash = 1, *const results = {plan.fresh_output('u32', plan.all_threads)};",
        *declare_tile(plan, dynamic),
    ]
    for spread in (Spread.BLOCK, scope.any_spread(), *[Spread.THREAD] * plan.random.randint(2, 3)):
        variable = unbounded(plan.fresh_name("v"), plan.random.choice((*NUMBERS, BOOL)), spread)
        value = expression(scope, scope.any_spread(spread), variable.type, 1)
        parts += [f"    {variable.type.name} {variable} = 0;", statement(f"{variable} = {value};")]
        scope = replace(scope, readable=(*scope.readable, variable, variable), writable=(*scope.writable, variable))
    while plan.budget > 0:
        parts.append(scope.next_statement())
    parts += [data.observe(scope, variable) for variable in scope.writable]
    if plan.shared:
        parts.append(statement(f"mix(hash, tile[{scope.own_cell}]);"))
    parts += ["    results[gid] = hash;", "}"]
    return Kernel(seed, Statement(parts), launch_line(plan, seed, 8 * plan.shared_length * dynamic))


def program(kernels: list[Kernel]) -> str:
    """The source stands alone, so that it can be handed to any CUDA compiler."""
    lines = [Path(__file__).with_name("harness.cuh").read_text()]
    for kernel in kernels:
        lines += [*kernel.definition.lines(), ""]
    lines += ["static void run_kernels()", "{", *(kernel.launch for kernel in kernels), "}", ""]
    return "\n".join(lines)
