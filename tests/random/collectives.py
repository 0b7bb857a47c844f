"""Statements in which threads cooperate: barriers, shared memory and warp functions."""

from dataclasses import replace

from control import LOOP_JUMPS
from data import ATOMICS, any_value, atomic_call, keep, observe, own_position
from expressions import arithmetic, condition, convert, expression, index, literal, load, small_count
from model import F32, F64, I32, I64, U32, U64, Scope, Spread, Statement, Value, statement, unbounded

BARRIER = "__syncthreads();"
# The lane that each shuffle reads, given its operand {0} and its width {1}.
SHUFFLE_SOURCES = {
    "__shfl_sync": "lane / {1} * {1} + {0} % {1}",
    "__shfl_up_sync": "lane % {1} >= {0} ? lane - {0} : lane",
    "__shfl_down_sync": "lane % {1} + {0} < {1} ? lane + {0} : lane",
    "__shfl_xor_sync": "lane ^ {0}",
}


def keep_result(scope: Scope, call: Value) -> Statement:
    """Makes the call exactly once, however the result is then used."""
    name = scope.plan.fresh_name("result")
    return statement(f"{{ const {call.type.name} {name} = {call};", keep(scope, replace(call, text=name)), "}")


def barrier(scope: Scope) -> Statement | None:
    if scope.control != Spread.BLOCK:
        return None
    if scope.chance(0.6):
        return statement(BARRIER)
    kind, test = scope.random.choice(("count", "count", "and", "or")), condition(scope, scope.any_spread())
    call = f"__syncthreads_count{test}" if kind == "count" else f"(__syncthreads_{kind}{test} != 0)"
    return keep_result(scope, unbounded(call, I32, Spread.BLOCK))


def own_shared_cell(scope: Scope) -> str:
    width, height, depth = scope.plan.block
    if depth == 1 and height > 1 and scope.chance(0.5):
        padded, transposed = f"threadIdx.y * {width + 1} + threadIdx.x", f"threadIdx.x * {height} + threadIdx.y"
        return scope.random.choice((padded, transposed))
    return own_position(scope, Value("tid", I32, Spread.THREAD, 0, scope.plan.threads - 1)).text


def shared_store(scope: Scope) -> Statement | None:
    if not scope.plan.shared or not scope.own_cell:
        return None
    return statement(f"tile[{scope.own_cell}] = {any_value(scope, scope.plan.shared)};")


def shared_phase(scope: Scope) -> Statement | None:
    """Between two barriers, all threads read the whole tile, or own other cells of it than before."""
    if not scope.plan.shared or scope.control != Spread.BLOCK or not scope.can_nest():
        return None
    before = shared_store(scope)
    cell = own_shared_cell(scope) if scope.chance(0.3) else None
    jumps = tuple(jump for jump in scope.jumps if jump.text == "return;")
    inner = replace(scope, own_cell=cell, jumps=jumps, depth=scope.depth + 1)
    first = shared_store(inner) or keep(inner, load(inner, scope.any_spread(), scope.plan.shared))
    return statement(*([before] if before else []), BARRIER, first, *inner.body(), BARRIER)


def shared_atomic(scope: Scope) -> Statement | None:
    fitting = [name for name, kind in ATOMICS if kind == scope.plan.shared and not kind.is_float]
    if not scope.plan.shared or not fitting or scope.control != Spread.BLOCK:
        return None
    apart = scope.without_tile()
    cell = f"tile[{index(apart, apart.any_spread(), scope.plan.shared_length)}]"
    update = atomic_call(apart, scope.random.choice(fitting), scope.plan.shared, cell)
    return statement(BARRIER, statement(f"if {condition(apart, apart.any_spread())} {update};"), BARRIER)


def tree_reduction(scope: Scope) -> Statement | None:
    kind = scope.plan.shared
    if not kind or scope.control != Spread.BLOCK:
        return None
    own, other = (unbounded(f"tile[{position}]", kind, Spread.THREAD) for position in ("tid", "tid + half"))
    total = f"{own} + {other}" if kind.is_float else arithmetic(own, "+", other).text
    start = scope.random.choice(("BLOCK_THREADS / 2", str(scope.plan.threads // 2)))
    return statement(
        BARRIER,
        f"for (int half = {start}; half > 0; half /= 2) {{",
        statement(f"if (tid < half) {own} = {total};"),
        f"    {BARRIER}",
        "}",
        observe(scope, unbounded("tile[0]", kind, Spread.BLOCK)),
        BARRIER,
    )


def warp_exchange(scope: Scope) -> Statement | None:
    """Lanes pass values through shared memory of the warp's own, with only __syncwarp between them."""
    if scope.control == Spread.THREAD or not scope.plan.whole_warps:
        return None
    name = scope.plan.fresh_name("lanes")
    return statement(
        f"{{ __shared__ u32 {name}[{scope.plan.threads // 32}][32];",
        f"{name}[warp][lane] = {any_value(scope, U32)};",
        "__syncwarp();",
        keep(scope, unbounded(f"{name}[warp][{index(scope, scope.any_spread(), 32)}]", U32, Spread.THREAD)),
        "__syncwarp(); }",
    )


def shuffle(scope: Scope) -> Statement | None:
    if not scope.mask:
        return None
    function, width = scope.random.choice(list(SHUFFLE_SOURCES)), scope.random.choice((32, 32, 32, 16, 8, 2))
    value, name = any_value(scope, scope.random.choice((I32, U32, F32, F32, I64, F64))), scope.plan.fresh_name("from")
    if value.spread != Spread.THREAD:  # a value that all lanes share hides a wrong source
        rank = convert(Value("tid", I32, Spread.THREAD, 0, scope.plan.threads - 1), value.type)
        value = replace(rank, text=f"({value} + {rank})") if value.type.is_float else arithmetic(value, "+", rank)
    operand = literal(scope.random.randrange(width), I32)
    if scope.chance(0.5):
        operand = index(scope, scope.any_spread(), width)
    broadcast = function == "__shfl_sync" and width == 32
    result = unbounded(f"{name}_value", value.type, max(Spread.WARP, operand.spread) if broadcast else Spread.THREAD)
    made = statement(
        f"{{ const int {name} = {operand};",
        f"{value.type.name} {result} = {function}({scope.mask}, {value}, {name}, {width});",
    )
    if scope.control == Spread.THREAD or not scope.plan.whole_warps:  # a lane that is absent gives no defined value
        source = SHUFFLE_SOURCES[function].format(name, width)
        made.parts.append(f"if (!(__ballot_sync({scope.mask}, 1) >> ({source}) & 1)) {result} = 0;")
    return statement(*made.parts, keep(scope, result), "}")


def vote(scope: Scope) -> Statement | None:
    if not scope.mask:
        return None
    test = condition(scope, scope.any_spread())
    form = scope.random.choice(("__ballot_sync({}, {})", "!!__any_sync({}, {})", "!!__all_sync({}, {})"))
    return keep_result(scope, unbounded(form.format(scope.mask, test), U32, Spread.WARP))


def match_or_reduce(scope: Scope) -> Statement | None:
    if not scope.mask:
        return None
    if scope.chance(0.4):
        key = f"({scope.random.choice((I32, U64)).name}){small_count(scope, scope.any_spread(), 5)}"
        return keep_result(scope, unbounded(f"__match_any_sync({scope.mask}, {key})", U32, Spread.THREAD))
    operation = scope.random.choice(("add", "min", "max", "and", "or", "xor"))
    kind = scope.random.choice((I32, U32)) if operation in ("min", "max") else U32
    call = f"__reduce_{operation}_sync({scope.mask}, {expression(scope, Spread.THREAD, kind, 1)})"
    return keep_result(scope, unbounded(call, kind, Spread.WARP))


def warp_function(scope: Scope) -> Statement:
    made = scope.random.choice((shuffle, shuffle, vote, match_or_reduce))(scope)
    assert made
    return made


def masked_branch(scope: Scope) -> Statement | None:
    """A divergent branch whose arms know their lanes."""
    if not scope.mask or not scope.can_nest():
        return None
    name = scope.plan.fresh_name("mask")
    taken, other = (replace(scope.inside(Spread.THREAD), mask=mask) for mask in (name, f"({scope.mask} & ~{name})"))
    return statement(
        f"{{ const bool {name}_test = {condition(scope, Spread.THREAD)};",
        f"const u32 {name} = __ballot_sync({scope.mask}, {name}_test);",
        f"if ({name}_test) {{",
        *taken.body(2),
        warp_function(taken),
        "} else {",
        *([warp_function(other)] if scope.chance(0.4) else []),
        "} }",
    )


def masked_loop(scope: Scope) -> Statement | None:
    """A divergent loop that knows the lanes still in it."""
    if not scope.mask or not scope.can_nest():
        return None
    name = scope.plan.fresh_name("mask")
    inner = replace(scope.inside(Spread.THREAD).without_jumps(*LOOP_JUMPS), mask=name)
    return statement(
        f"for (u32 {name} = {scope.mask}, {name}_left = {small_count(scope, Spread.THREAD, 3)};; {name}_left--) {{",
        f"    {name} = __ballot_sync({name}, {name}_left > 0);",
        f"    if ({name}_left == 0) break;",
        warp_function(inner),
        *inner.body(2),
        "}",
    )
