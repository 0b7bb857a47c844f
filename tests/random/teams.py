"""Steps in which some of a block's warps wait for one another: at named barriers, at mbarriers and behind flags.

Each ends with the block's barrier, so that the next may use the same ids for other teams.
"""

from oracle import Memory, Place, Step, Term, Thread, absorb, absorbing, combined, grouped, hidden, named, number

FULL, EMPTY, STAGES = 1, 3, 2


def has_whole_warps(place: Place) -> bool:
    return place.has_all_threads() and place.script.threads % 32 == 0


def perhaps_hidden(place: Place, value: int) -> Term:
    return hidden(value) if place.chance(0.3) else number(value)


def at_two_sites(place: Place, call: str, target: str) -> tuple[str, Term]:
    """Returns a statement, and what each thread absorbs in it."""
    if place.chance(0.7):
        return f"{call} {absorbing(target, '1')}", number(1)
    test = place.test()
    return f"if {test} {{ {call} {absorbing(target, '1')} }} else {{ {call} {absorbing(target, '0')} }}", test


def team_exchange(place: Place) -> Step | None:
    """Each team swaps values behind a barrier of its own, perhaps as often as it likes, and may vote there."""
    if not has_whole_warps(place):
        return None
    count, target, name = place.script.threads, place.variable(), place.script.fresh_name("team")
    size = place.random.choice([size for size in range(32, count + 1, 32) if count % size == 0])
    team = combined(named("tid"), "/", perhaps_hidden(place, size))
    rounds = combined(team, "%", 3) if place.chance(0.4) else number(1)
    barrier = f"{combined(team, '+', place.random.choice((0, 1, 1, 5)))}, {perhaps_hidden(place, size)}"
    value, vote = place.value(), place.test() if place.chance(0.3) else None
    first, mark = at_two_sites(place, f"SYNC_AT({barrier});", f"{name}_mark")
    second = absorbing(target, f"COUNT_AT({barrier}, {vote})") if vote else f"SYNC_AT({barrier});"

    def action(threads: list[Thread], _memory: Memory) -> None:
        for group in grouped(threads, lambda thread: (thread["bid"], team.of(thread))):
            for _ in range(rounds.of(group[0]) + 1):
                given = [value.of(thread) for thread in group]
                for thread, other in zip(group, reversed(given), strict=True):
                    absorb(thread, target, other + mark.of(thread))
                votes = sum(vote.of(thread) for thread in group) if vote else None
                for thread in group if votes is not None else ():
                    absorb(thread, target, votes or 0)

    lines = [
        f"__shared__ u32 {name}[{count}];",
        f"for (u32 turn = 0; turn <= {rounds}; turn++) {{",
        f"    u32 {name}_mark = 0; {name}[tid] = {value}; {first}",
        f"    {absorbing(target, f'{name}[tid / {size} * {size} + {size - 1} - tid % {size}] + {name}_mark')} {second}",
        "} __syncthreads();",
    ]
    return Step(lines, action=action)


def pipeline(place: Place) -> Step | None:
    """One warp, or one lane of it, fills two stages in turn, and the other warps empty them."""
    count = place.script.threads
    if not has_whole_warps(place) or count == 32:
        return None
    target, name, value = place.variable(), place.script.fresh_name("stages"), place.value()
    producer, steps = place.random.choice((0, count // 32 - 1)), place.random.randint(1, 5)
    role = f"tid / {perhaps_hidden(place, 32)} == {producer}"
    stage, phase = f"step % {STAGES}", f"step / {STAGES} % 2"
    uses_mbarriers = not place.counters and place.chance(0.5)
    lanes = place.random.choice((1, 32)) if uses_mbarriers else 32
    if uses_mbarriers:
        full, empty = f"&{name}_full[{stage}]", f"&{name}_empty[{stage}]"
        start = [
            f"__shared__ u64 {name}_full[{STAGES}], {name}_empty[{STAGES}];",
            f"if (tid < {STAGES}) EXPECT(&{name}_full[tid], {lanes}), EXPECT(&{name}_empty[tid], {count - 32});",
            "__syncthreads();",
        ]
        acquire, commit = f"AWAIT({empty}, {phase} ^ 1);", f"ARRIVE({full});"
        wait, release = f"AWAIT({full}, {phase});", f"ARRIVE({empty});"
    else:
        full, empty, start = f"{FULL} + {stage}, {count}", f"{EMPTY} + {stage}, {count}", []
        acquire, commit = f"if (step >= {STAGES}) SYNC_AT({empty});", f"ARRIVE_AT({full});"
        wait, release = f"SYNC_AT({full});", f"if (step + {STAGES} < {steps}) ARRIVE_AT({empty});"

    def action(threads: list[Thread], _memory: Memory) -> None:
        for block in grouped(threads, lambda thread: thread["bid"]):
            given = [value.of(thread) for thread in block[32 * producer :][:lanes]]
            for thread in block:
                for step in range(steps * (thread["warp"] != producer)):
                    absorb(thread, target, given[(thread["lane"] + step) % lanes] + step)

    loop = f"for (u32 step = 0; step < {perhaps_hidden(place, steps)}; step++)"
    take = absorbing(target, f"{name}[{stage}][(lane + step) % {lanes}]")
    lines = [
        f"__shared__ u32 {name}[{STAGES}][32];",
        *start,
        f"if ({role} && lane < {lanes}) {loop} {{ {acquire} {name}[{stage}][lane] = {value} + step; {commit} }}",
        f"if (!({role})) {loop} {{ {wait} {take} {release} }}",
        "__syncthreads();",
    ]
    return Step(lines, action=action)


def warp_relay(place: Place) -> Step | None:
    """Each warp waits for the next, with all its lanes or with one for all, and passes a value on."""
    if not has_whole_warps(place):
        return None
    warps, target = place.script.threads // 32, place.variable()
    first, speaker = place.own_words(2 * warps), place.random.choice((0, 31))

    def action(threads: list[Thread], memory: Memory) -> None:
        for thread in reversed(threads):
            cell = first.of(thread) + 2 * thread["warp"]
            if thread["warp"] + 1 < warps:
                absorb(thread, target, memory[cell + 2])
            if thread["lane"] == speaker:
                memory[cell], memory[cell + 1] = thread[target], 1

    cell = f"{first} + 2 * warp"
    poll = f"{{ while (!*(volatile u32 *)&words[{cell} + 3]) {{}} __threadfence(); }}"
    wait = place.random.choice((poll, f"if (lane == {speaker}) {poll} __syncwarp();"))
    lines = [
        f"if (warp + 1 < {warps}) {{ {wait} {absorbing(target, f'words[{cell} + 2]')} }}",
        f"if (lane == {speaker}) {{ words[{cell}] = {target}; __threadfence(); atomicExch(&words[{cell} + 1], 1); }}",
        "__syncthreads();",
    ]
    return Step(lines, action=action)


def long_meeting(place: Place) -> Step | None:
    """Lanes shuffle many times from two branches, and keep values of several types meanwhile."""
    if not has_whole_warps(place) or place.depth:
        return None
    test, name = place.test(), place.script.fresh_name("kept")
    moves = [(place.variable(), place.variable(), place.random.randint(1, 31)) for _ in range(9)]

    def action(threads: list[Thread], _memory: Memory) -> None:
        for warp in grouped(threads, lambda thread: (thread["bid"], thread["warp"])):
            sides, kept = [test.of(thread) for thread in warp], [(thread["a"], thread["b"] & 1) for thread in warp]
            for target, source, distance in moves:
                given = [thread[source] + side for thread, side in zip(warp, sides, strict=True)]
                for thread in warp:
                    absorb(thread, target, given[thread["lane"] ^ distance])
            for thread, (wide, is_odd) in zip(warp, kept, strict=True):
                absorb(thread, "c", wide * 77 >> 5 if is_odd else 3)

    arms = [
        " ".join(absorbing(to, f"__shfl_xor_sync(~0u, {source} + {side}, {by})") for to, source, by in moves)
        for side in (1, 0)
    ]
    start, end = f"const u64 {name} = a * 77ull; const bool {name}_odd = b & 1;", f"{name}_odd ? {name} >> 5 : 3"
    return Step([start, f"if {test} {{ {arms[0]} }}", f"else {{ {arms[1]} }}", absorbing("c", end)], action=action)
