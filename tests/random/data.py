"""Statements that compute, store and call. Whatever a thread stores, no other thread touches."""

from dataclasses import replace

from expressions import (
    arithmetic,
    condition,
    convert,
    expression,
    float_operation,
    index,
    integer_operation,
    literal,
    small_count,
)
from model import (
    BOOL,
    F32,
    I32,
    INTEGERS,
    NUMBERS,
    U32,
    U64,
    Scope,
    Spread,
    Statement,
    Type,
    Value,
    statement,
    unbounded,
)

# Each gives the same result in any order. Floats add exactly, since they are given small whole numbers.
ATOMICS = (
    *((name, kind) for name in ("Add", "Min", "Max", "And", "Or", "Xor") for kind in (I32, U32, U64)),
    *(("Add", I32), ("Add", U32), ("Sub", I32), ("Inc", U32), ("Dec", U32), ("Add", F32), ("Add", F32)),
)


def any_value(scope: Scope, kind: Type, depth: int = 1) -> Value:
    return expression(scope, scope.any_spread(), kind, depth)


def observe(scope: Scope, value: Value | None = None) -> Statement:
    return statement(f"mix(hash, {value or any_value(scope, scope.random.choice(NUMBERS), 2)});")


def keep(scope: Scope, value: Value) -> Statement:
    """Puts a value in a variable that may hold it, or else in the hash."""
    fitting = [each for each in scope.writable if each.spread >= max(scope.control, value.spread)]
    if not fitting or scope.chance(0.3):
        return observe(scope, value)
    target = scope.random.choice(fitting)
    return statement(f"{target} = {convert(value, target.type)};")


def assign(scope: Scope) -> Statement | None:
    target = scope.random.choice(scope.writable)
    if target.spread < scope.control:
        return None
    value = expression(scope, scope.any_spread(target.spread), target.type, scope.random.randint(0, 2))
    if target.type != BOOL and scope.chance(0.6):
        value = (float_operation if target.type.is_float else integer_operation)(scope, target, value)
    return statement(f"{target} = {value};")


def own_position(scope: Scope, rank: Value) -> Value:
    """A position below 3 * (rank.high + 1) that differs for each rank."""
    rank, count = convert(rank, scope.random.choice((I32, U32, U64))), rank.high + 1
    forms = (
        rank,
        arithmetic(rank, "+", literal(scope.random.randint(0, count), I32)),
        arithmetic(literal(count - 1, rank.type), "-", rank),
        arithmetic(rank, "*", literal(scope.random.randint(2, 3), I32)),
        replace(rank, text=f"({rank} ^ {scope.random.randrange(count)})"),
        replace(rank, text=f"(({rank} + {scope.random.randrange(count)}) % {count})"),
    )
    return scope.random.choice(forms)


def own_output(scope: Scope, type_name: str) -> str:
    count = scope.plan.all_threads
    position = own_position(scope, Value("gid", I32, Spread.THREAD, 0, count - 1))
    return f"{scope.plan.fresh_output(type_name, 3 * count)}[{position}]"


def store(scope: Scope) -> Statement:
    kind = scope.random.choice(NUMBERS)
    cell, value = own_output(scope, kind.name), any_value(scope, kind)
    if not kind.is_float and scope.chance(0.4):
        value = arithmetic(unbounded(cell, kind, Spread.THREAD), "+", value)
    return statement(f"{cell} = canonical({value});")


def store_by_one_thread(scope: Scope) -> Statement:
    kind, rank = scope.random.choice(NUMBERS), scope.random.choice((0, scope.random.randrange(scope.plan.threads)))
    cell = f"{scope.plan.fresh_output(kind.name, scope.plan.blocks)}[bid]"
    return statement(f"if (tid == {rank}) {cell} = canonical({any_value(scope, kind)});")


def atomic_call(scope: Scope, name: str, kind: Type, cell: str) -> str:
    if name in ("Inc", "Dec"):
        return f"atomic{name}(&{cell}, 11u)"
    operand = small_count(scope, scope.any_spread(), 3) if kind.is_float else any_value(scope, kind)
    return f"atomic{name}(&{cell}, {convert(operand, kind)})"


def global_atomic(scope: Scope) -> Statement:
    name, kind = scope.random.choice(ATOMICS)
    way = scope.random.random()
    if way < 0.15:  # the tickets differ between runs, but not the set of them
        counts = scope.plan.fresh_output("u32", 65)
        return statement(f"atomicAdd(&{counts}[atomicAdd(&{counts}[64], 1u) % 64], 1u);")
    if way < 0.3:
        old = atomic_call(scope, scope.random.choice((name, "Exch")), kind, own_output(scope, kind.name))
        return observe(scope, unbounded(old, kind, Spread.THREAD))
    cell = f"{scope.plan.fresh_output(kind.name, 64)}[{index(scope, scope.any_spread(), 64)}]"
    return statement(atomic_call(scope, name, kind, cell) + ";")


def local_array(scope: Scope) -> Statement | None:
    if not scope.can_nest():
        return None
    name, kind, length = scope.plan.fresh_name("array"), scope.random.choice(NUMBERS), scope.random.randint(2, 9)

    def element() -> Value:
        return unbounded(f"{name}[{index(scope.without_tile(), scope.any_spread(), length)}]", kind, Spread.THREAD)

    cells = (element(), element())
    inner = replace(scope, readable=scope.readable + cells, writable=scope.writable + cells, depth=scope.depth + 1)
    return statement(
        f"{{ {kind.name} {name}[{length}] = {{{any_value(scope, kind, 0)}, {any_value(scope, kind, 0)}}};",
        statement(f"{cells[0]} = {any_value(scope, kind)};"),
        *inner.body(),
        keep(scope, element()),
        "}",
    )


def aggregate(scope: Scope) -> Statement:
    """Loads a struct or vector whole, changes a member, and stores it whole."""
    type_name, members = scope.random.choice(
        (("int4", "xyzw"), ("uint2", "xy"), ("uchar4", "xyzw"), ("short2", "xy"), ("int3", "xyz"), ("Record", "xyz"))
    )
    name, value = scope.plan.fresh_name("item"), any_value(scope, scope.random.choice(INTEGERS))
    return statement(
        f"{{ {type_name} {name} = ((const {type_name} *)noise)[{index(scope, scope.any_spread())}];",
        statement(f"if {condition(scope, scope.any_spread())} {name}.{scope.random.choice(members)} = {value};"),
        statement(f"mix(hash, {name}.{scope.random.choice(members)});"),
        statement(f"{own_output(scope, type_name)} = {name};"),
        "}",
    )


def chosen_pointer(scope: Scope) -> Statement:
    """Goes through a pointer whose address space differs between threads."""
    kind = scope.plan.shared or U32
    name, other = scope.plan.fresh_name("cell"), own_output(scope, kind.name)
    if scope.own_cell and scope.chance(0.6):
        other = f"tile[{scope.own_cell}]"
    return statement(
        f"{{ {kind.name} {name} = 1, *{name}_at = {condition(scope, scope.any_spread())} ? &{name} : &{other};",
        statement(f"mix(hash, *{name}_at);"),
        statement(f"*{name}_at = canonical({any_value(scope, kind)});"),
        statement(f"mix(hash, {name});"),
        "}",
    )


def call(scope: Scope) -> Statement:
    argument, depth = any_value(scope, U32), small_count(scope, scope.any_spread(), 4)
    spread = max(argument.spread, depth.spread)
    form, spread = scope.random.choice(
        (
            ("scrambled({}, {})", spread),
            ("descend({}, {})", spread),
            ("make_record({}, {}).z", spread),
            ("with_thread_index({}, {})", Spread.THREAD),
            ("exchange(&hash, {} + {})", Spread.THREAD),
        )
    )
    result = scope.plan.fresh_name("result")
    use = keep(scope, unbounded(result, U32, spread))
    return statement(f"{{ const u32 {result} = {form.format(argument, depth)};", use, "}")
