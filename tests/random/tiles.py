"""Kernels whose warps also read and write tiles, a few lanes to a line, as tensor cores' fragments lie."""

import kernel
from data import any_value, observe
from expressions import arithmetic, convert, hidden, index, input_element, literal
from model import I32, I64, NUMBERS, U32, Scope, Spread, Statement, Value, statement


def place_in_tile(scope: Scope, may_overlap: bool) -> Value:
    """Below 512. Neighbouring lanes go along a line or down the lines, which may be backwards or have gaps."""
    kind, width = scope.random.choice((I32, I32, U32, I64)), scope.random.choice((4, 4, 4, 8, 8, 2, 16))
    lane = scope.random.choice(("(u32)lane", "lane", "((u32)tid % 32)"))
    line = Value(f"({lane} / {width})", I32, Spread.THREAD, 0, 32 // width - 1)
    place = Value(f"({lane} % {width})", I32, Spread.THREAD, 0, width - 1)
    line, place = (convert(Value(f"(i32){each}", I32, each.spread, 0, each.high), kind) for each in (line, place))
    if scope.chance(0.4):
        line, place = place, line
    if scope.chance(0.15):
        place = arithmetic(literal(place.high, kind), "-", place)
    if scope.chance(0.1):
        line = Value(f"({line} ^ 1)", kind, line.spread, 0, line.high)
    stride = literal(scope.random.randint(0 if may_overlap else place.high + 1, 31), I32)
    return arithmetic(arithmetic(line, "*", hidden(stride) if scope.chance(0.7) else stride), "+", place)


def tile_load(scope: Scope) -> Statement:
    place = place_in_tile(scope, may_overlap=True)
    start = index(scope, scope.random.choice((Spread.BLOCK, Spread.WARP, Spread.WARP, Spread.THREAD)), 512)
    return observe(scope, input_element(scope.random.choice(NUMBERS), arithmetic(place, "+", start)))


def tile_walk(scope: Scope) -> Statement:
    """Moves a pointer from tile to tile, by steps that may differ between lanes."""
    kind, name = scope.random.choice(NUMBERS), scope.plan.fresh_name("corner")
    first, step = input_element(kind, place_in_tile(scope, may_overlap=True)), index(scope, scope.any_spread(), 64)
    return statement(
        f"{{ const {kind.name} *{name} = &{first};",
        statement(f"for (i32 round = 0; round < 3 + zero; round++, {name} += {step}) mix(hash, *{name});"),
        "}",
    )


def tile_store(scope: Scope) -> Statement:
    kind, warps = scope.random.choice(NUMBERS), (scope.plan.threads + 31) // 32
    array = scope.plan.fresh_output(kind.name, 512 * warps * scope.plan.blocks)
    position = f"(bid * {warps} + warp) * 512 + {place_in_tile(scope, may_overlap=False)}"
    return statement(f"{array}[{position}] = canonical({any_value(scope, kind)});")


def generate(seed: int) -> kernel.Kernel:
    return kernel.generate(seed, (tile_load, tile_load, tile_walk, tile_store) * 6)
