"""Statements that branch, loop and jump. Like every maker, each returns None where it does not fit."""

from dataclasses import replace

from data import observe
from expressions import affine, arithmetic, condition, convert, hidden, index, input_element, literal, small_count
from model import I32, I64, INPUT_LENGTH, NUMBERS, U32, U64, Scope, Spread, Statement, Value, statement, unbounded

LOOP_JUMPS = ("break;", "continue;")


def branch(scope: Scope) -> Statement | None:
    if not scope.can_nest():
        return None
    test = condition(scope, scope.any_spread())
    inner = scope.inside(test.spread)
    made = statement(f"if {test} {{", *inner.body())
    if scope.chance(0.4):
        made.parts += ["} else {", *inner.body(2)]
    return statement(*made.parts, "}")


def switch(scope: Scope) -> Statement | None:
    if not scope.can_nest():
        return None
    selector = small_count(scope, scope.any_spread(), 5)
    inner = scope.inside(selector.spread).with_jumps(selector.spread, "break;")
    made = statement(f"switch ({selector}) {{")
    for case in scope.random.sample(("case 0", "case 1", "case 2", "case 3: case 5", "default"), 3):
        made.parts += [f"{case}:;", *inner.body(1)]
        if scope.chance(0.7):
            made.parts.append(statement("break;"))
    return statement(*made.parts, "}")


def jump(scope: Scope) -> Statement | None:
    if not scope.jumps:
        return None
    chosen = scope.random.choice(scope.jumps)
    if chosen.text == "return;" and scope.chance(0.6):
        return None
    test = condition(scope, chosen.tolerance)
    if chosen.text == "return;":  # rarely taken, so that threads are left to run the rest
        rare = small_count(scope, chosen.tolerance, 3)
        return statement(f"if ({test} && {rare} == 2) {{", statement("results[gid] = hash;"), "    return;", "}")
    before = scope.inside(test.spread).body(1) if scope.can_nest() and scope.chance(0.4) else []
    return statement(f"if {test} {{", *before, f"    {chosen.text}", "}")


def jumping_body(scope: Scope) -> list[Statement]:
    """A body that is likely to use the jumps that its scope has just gained."""
    made = scope.body()
    if scope.chance(0.5) and (leave := jump(scope)):
        made.insert(scope.random.randint(0, len(made)), leave)
    return made


def loop_scope(scope: Scope, spread: Spread) -> Scope:
    """The scope in a loop whose test has this spread. Its jumps may diverge further."""
    tolerance = max(spread, scope.any_spread()) if scope.chance(0.4) else spread
    return scope.inside(tolerance).with_jumps(tolerance, *LOOP_JUMPS)


def counted_loop(scope: Scope) -> Statement | None:
    """The counter outlives the loop, where it differs between threads that left in different rounds."""
    if not scope.can_nest():
        return None
    name, kind = scope.plan.fresh_name("k"), scope.random.choice((I32, I32, U32, I64, U64))
    start = convert(index(scope, scope.any_spread(), 1024), kind) if scope.chance(0.4) else literal(0, kind)
    rounds, step = small_count(scope, scope.any_spread(), 5), scope.random.choice((1, 1, 1, 2, 32))
    end = arithmetic(start, "+", arithmetic(rounds, "*", literal(step, I32)))
    inner = loop_scope(scope, end.spread)
    counter = Value(name, kind, start.spread, 0, end.high + step)
    head, tail = scope.random.choice(
        (
            (f"for (; {name} < {name}_end; {name} += {step}) {{", "}"),
            (f"for (; {name} != {name}_end; {name} += {step}) {{", "}"),
            ("do {", f"}} while (({name} += {step}) < {name}_end);"),
        )
    )
    loop = statement(*["#pragma unroll 1"] * scope.chance(0.3), head, *jumping_body(inner.with_index(counter)), tail)
    after = scope.with_index(replace(counter, spread=inner.control))
    use = observe(after, input_element(U32, after.indices[-1]) if scope.chance(0.5) else after.indices[-1])
    return statement("{", f"    {kind.name} {name} = {start}, {name}_end = {end};", loop, use, "}")


def halving_loop(scope: Scope) -> Statement | None:
    if not scope.can_nest():
        return None
    name, start = scope.plan.fresh_name("step"), index(scope, scope.any_spread(), 33)
    start = literal(16, I32) if scope.chance(0.5) else start
    inner = loop_scope(scope, start.spread).with_index(Value(name, I32, start.spread, 1, 32))
    return statement(f"for (int {name} = {start}; {name} > 0; {name} >>= 1) {{", *jumping_body(inner), "}")


def grid_stride_loop(scope: Scope) -> Statement | None:
    if not scope.can_nest():
        return None
    plan, kind = scope.plan, scope.random.choice((I32, I32, U32, U64))
    name, length = plan.fresh_name("k"), scope.random.randint(1, min(4 * plan.all_threads, INPUT_LENGTH))
    counter, element = Value(name, kind, Spread.THREAD, 0, length - 1), scope.random.choice(NUMBERS)
    inner = loop_scope(scope, Spread.THREAD).with_index(counter)
    copy = f"{plan.fresh_output(element.name, length)}[{name}] = canonical({input_element(element, counter)});"
    head = f"for ({kind.name} {name} = gid; {name} < {hidden(literal(length, kind))}; {name} += ALL_THREADS) {{"
    return statement(head, *jumping_body(inner), statement(copy), "}")


def pointer_loop(scope: Scope) -> Statement | None:
    if not scope.can_nest():
        return None
    name, kind = scope.plan.fresh_name("p"), scope.random.choice(NUMBERS)
    start = arithmetic(convert(index(scope, scope.any_spread(), 4096), I32), "+", literal(1024, I32))
    rounds, step = small_count(scope, scope.any_spread(), 4), scope.random.choice((1, 1, -1, 3, 32, -64))
    inner = loop_scope(scope, rounds.spread)
    element = unbounded(f"{name}[{scope.random.randint(-1, 2)}]", kind, start.spread)
    inner = replace(inner, readable=(*inner.readable, element))
    pointers = f"const {kind.name} *{name} = &{input_element(kind, start)}, *{name}_end = {name} + {rounds} * {step}"
    head = f"for ({pointers}; {name} != {name}_end; {name} += {step}) {{"
    return statement(head, observe(inner, element), *jumping_body(inner), "}")


def forward_goto(scope: Scope) -> Statement | None:
    if not scope.can_nest():
        return None
    label, spread = scope.plan.fresh_name("after"), scope.any_spread()
    inner = scope.inside(spread).with_jumps(spread, f"goto {label};")
    return statement("{", *jumping_body(inner), *jumping_body(inner), f"}} {label}:;")


def irreducible_loop(scope: Scope) -> Statement | None:
    if not scope.can_nest():
        return None
    name, spread = scope.plan.fresh_name("round"), scope.any_spread()
    inner = scope.inside(spread)
    return statement(
        f"{{ int {name} = {small_count(scope, spread, 3)};",
        f"if {condition(scope, spread)} goto {name}_middle;",
        f"{name}_top:;",
        *inner.body(2),
        f"{name}_middle:;",
        *inner.body(2),
        f"if ({name}-- > 0) goto {name}_top; }}",
    )


def guarded_index(scope: Scope) -> Statement | None:
    """An index that is in bounds only in the lanes that pass a test; in the others it may have wrapped."""
    if not scope.can_nest():
        return None
    name, kind = scope.plan.fresh_name("j"), scope.random.choice((I32, U32))
    source = convert(scope.random.choice([each for each in scope.indices if each.spread == Spread.THREAD]), kind)
    source = affine(scope, Spread.THREAD, kind) if scope.chance(0.3) else source
    length, cut = scope.random.choice((5, 40, 300)), scope.random.randint(0, min(abs(source.high), 70))
    low = scope.random.choice((0, 0, kind.low, kind.high - length + 1))
    shift = literal(low - cut if low <= 0 else kind.high - cut, kind)
    value = arithmetic(source, "+", hidden(shift) if scope.chance(0.5) else shift)
    bounded = Value(name, kind, Spread.THREAD, low, low + length - 1)
    position = arithmetic(convert(bounded, I64), "-", literal(low, I64)) if low else bounded
    inner = scope.inside(Spread.THREAD).with_index(bounded)
    return statement(
        f"{{ const {kind.name} {name} = {value};",
        f"if ({name} >= {literal(low, kind)} && {name} <= {literal(bounded.high, kind)}) {{",
        observe(inner, input_element(scope.random.choice(NUMBERS), position)),
        *inner.body(2),
        "} }",
    )
