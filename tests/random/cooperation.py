"""Turns a seed into a small kernel whose threads cooperate without a race, and into the hash that it must print."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from random import Random

import handovers
import meetings
import teams
from kernel import Kernel
from model import Statement
from oracle import VARIABLES, WORD, Memory, Place, Script, Step, Thread, absorb, absorbing, hash_of, run

GIVEN = 9  # options.table[5] in harness.cuh
RESULT = "words[gid] = a + 3 * b + 7 * c;"


def assign(place: Place) -> Step:
    target, value = place.variable(), place.value()

    def action(threads: list[Thread], _memory: Memory) -> None:
        for thread in threads:
            absorb(thread, target, value.of(thread))

    return Step([absorbing(target, value.text)], action=action)


def rotate(_place: Place) -> Step:
    def action(threads: list[Thread], _memory: Memory) -> None:
        for thread in threads:
            thread["a"], thread["b"], thread["c"] = thread["b"], thread["c"], thread["a"]

    return Step(["{ const u32 first = a; a = b; b = c; c = first; }"], action=action)


def branch(place: Place) -> Step | None:
    if not place.can_nest():
        return None
    spread = place.any_spread()
    test, arms = place.test(spread), [place.inside(spread).body() for _ in range(2)]

    def action(threads: list[Thread], memory: Memory) -> None:
        sides = [[thread for thread in threads if test.of(thread) == side] for side in (1, 0)]
        for arm, side in zip(arms, sides, strict=True):
            run(arm, side, memory)

    return Step([f"if {test} {{", *arms[0], "} else {", *arms[1], "}"], action=action)


def loop(place: Place) -> Step | None:
    if not place.can_nest():
        return None
    name, spread = place.script.fresh_name("round"), min(place.any_spread(), place.any_spread())
    rounds = place.below(3, spread)
    inner = replace(place.inside(spread), counters=(*place.counters, name))
    ends = [maker(inner) for maker in (rotate, handovers.barrier) if place.chance(0.4)]
    body = [*inner.body(), *filter(None, ends)]

    def action(threads: list[Thread], memory: Memory) -> None:
        lasts = [rounds.of(thread) for thread in threads]
        for counter in range(3):
            left = [thread for thread, last in zip(threads, lasts, strict=True) if counter <= last]
            for thread in left:
                thread[name] = counter
            run(body, left, memory)

    head = f"for (u32 {name} = 0, last = {rounds}; {name} <= last; {name}++) {{"
    return Step(["#pragma unroll 1", head, *body, "}"], action=action)


def write_results(threads: list[Thread], memory: Memory) -> None:
    for thread in threads:
        memory[thread["gid"]] = thread["a"] + 3 * thread["b"] + 7 * thread["c"]


def leave(place: Place) -> Step | None:
    if place.depth:
        return None
    place.script.has_exits = True
    test = place.test(place.any_spread())

    def action(threads: list[Thread], memory: Memory) -> None:
        leaving = [thread for thread in threads if not test.of(thread)]
        write_results(leaving, memory)
        for thread in leaving:
            thread["exited"] = True

    return Step([f"if (!{test}) {{ {RESULT} return; }}"], action=action)


# Repeats are weights.
MAKERS: list[Callable[[Place], Step | None]] = [
    *(assign, branch, loop, loop, loop, leave),
    *[meetings.meeting] * 4,
    meetings.masked_branch,
    *(handovers.locked_sum, handovers.ticket, handovers.broadcast, handovers.relay),
    *(handovers.exchange, handovers.barrier, handovers.barrier),
]
TEAM_MAKERS = [*MAKERS, *[teams.team_exchange] * 8, *[teams.pipeline] * 7, *[teams.warp_relay] * 3, teams.long_meeting]


def answer(script: Script, steps: list[Step]) -> str:
    threads: list[Thread] = []
    for gid in range(script.blocks * script.threads):
        bid, tid = divmod(gid, script.threads)
        threads.append({"gid": gid, "bid": bid, "tid": tid, "warp": tid // 32, "lane": tid % 32})
        threads[-1].update(zip(VARIABLES, (gid, (gid * 0x9E3779B9 & WORD) >> 9, GIVEN), strict=True))
        threads[-1].update(given=GIVEN, loaded=bid + 2)
    memory: Memory = defaultdict(int)
    run(steps, threads, memory)
    return hash_of(memory, script.words)


def generate(seed: int) -> Kernel:
    random = Random(seed)
    width, height = random.choice((*[(64, 1)] * 4, (32, 1), (96, 1), (16, 4), (8, 8), (random.randint(2, 80), 1)))
    blocks, budget = random.choice((1, 1, 2)), random.choice((1, 1, 1, 1, 2, 2, 2, 2, 2, 3))
    return write(seed, Script(random, width * height, blocks, MAKERS, budget), height)


def generate_teams(seed: int) -> Kernel:
    random = Random(seed)
    width, height = random.choice(((64, 1), (96, 1), (128, 1), (128, 1), (192, 1), (32, 4), (16, 8), (12, 8)))
    return write(seed, Script(random, width * height, random.randint(1, 2), TEAM_MAKERS, random.randint(1, 3)), height)


def write(seed: int, script: Script, height: int) -> Kernel:
    width = script.threads // height
    script.fresh_words(script.blocks * script.threads)
    place, steps = Place(script), []
    while script.budget > 0:
        steps.append(place.next_step())
    steps.append(Step([RESULT], action=write_results))
    if place.chance(0.1):
        steps.append(handovers.quota(place))

    head = f"__global__ void __launch_bounds__({script.threads}) kernel_{seed}(PARAMETERS)"
    start = f"    START_COOPERATING({script.threads}, {'threadIdx.y * blockDim.x + ' * (height > 1)}threadIdx.x);"
    size = f"at_run_time({width})" if height == 1 and place.chance(0.05) else f"dim3({width}, {height})"
    launch = f"    RUN({seed}, {4 * script.words}, (kernel_{seed}<<<{script.blocks}, {size}>>>(ARGUMENTS)));"
    return Kernel(seed, Statement([head, "{", start, *steps, "}"]), launch, lambda: answer(script, steps))
