"""Statements that run inside calls which a GPU really makes: recursions, and calls through pointers."""

from dataclasses import replace

import kernel
from expressions import condition, small_count
from model import Scope, Statement, statement


def closure(scope: Scope, name: str) -> Statement:
    """No jump leaves a function."""
    return statement(f"auto {name} = [&] {{", *replace(scope, jumps=()).body(), "};")


def recursion(scope: Scope) -> Statement | None:
    """Repeats a body, once at each level."""
    if not scope.can_nest():
        return None
    name, depth = scope.plan.fresh_name("level"), small_count(scope, scope.any_spread(), 3)
    return statement("{", closure(scope.inside(depth.spread), name), f"    recur({depth}, {name});", "}")


def through_pointer(scope: Scope) -> Statement | None:
    if not scope.can_nest():
        return None
    test, names = condition(scope, scope.any_spread()), [scope.plan.fresh_name("target") for _ in range(2)]
    targets = [closure(scope.inside(test.spread), name) for name in names]
    return statement("{", *targets, f"    call_either({test}, {names[0]}, {names[1]});", "}")


def generate(seed: int) -> kernel.Kernel:
    return kernel.generate(seed, (recursion, recursion, through_pointer) * 2)
