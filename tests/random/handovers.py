"""Steps in which threads hand values over through memory: under locks, behind flags and across barriers."""

from dataclasses import replace

from model import Spread
from oracle import Memory, Place, Step, Term, Thread, absorb, absorbing, combined, grouped, hidden, named, run

POLLS = ("*(volatile u32 *)&{}", "atomicAdd(&{}, 0)", "atomicCAS(&{}, 1, 1)")
SIGNALS = ("*(volatile u32 *)&{} = 1;", "atomicExch(&{}, 1);")


def locked(place: Place, lock: Term, section: str) -> str:
    take = f"atomicCAS(&words[{lock}], 0, 1)"
    inside = f"__threadfence(); {section} __threadfence(); atomicExch(&words[{lock}], 0);"
    return place.random.choice(
        (f"while ({take}) {{}} {inside}", f"for (bool held = false; !held;) if ((held = !{take})) {{ {inside} }}")
    )


def locked_sum(place: Place) -> Step:
    """Any threads of the grid queue for one of two locks, and add with a plain load and store."""
    lock = combined(combined(place.below(2, place.any_spread()), "*", 2), "+", place.script.fresh_words(4))
    value = place.value()

    def action(threads: list[Thread], memory: Memory) -> None:
        for thread in threads:
            memory[lock.of(thread) + 1] += value.of(thread)

    return Step([locked(place, lock, f"words[{lock} + 1] += {value};")], action=action)


def draw(place: Place, name: str, lock: Term) -> str:
    """Which thread gets which ticket is open, but not which tickets there are."""
    return f"u32 {name}; {locked(place, lock, f'{name} = words[{lock} + 1]; words[{lock} + 1] = {name} + 1;')}"


def ticket(place: Place) -> Step | None:
    if not place.can_nest():
        return None
    name, lock = place.script.fresh_name("ticket"), place.own_words(3)
    body = replace(place, ticket=name, depth=place.depth + 1).body()

    def action(threads: list[Thread], memory: Memory) -> None:
        run(body, threads, memory)
        for group in grouped(threads, lock.of):
            memory[lock.of(group[0]) + 1] = len(group)
            memory[lock.of(group[0]) + 2] = sum(drawn * drawn for drawn in range(len(group)))

    tally = f"atomicAdd(&words[{lock} + 2], {name} * {name});"
    return Step([f"{{ {draw(place, name, lock)}", *body, tally, "}"], action=action)


def quota(place: Place) -> Step:
    """Ends a kernel: threads that draw too late leave, and the rest are counted after a barrier."""
    lock, limit = place.own_words(3), place.random.randint(1, place.script.threads)

    def action(threads: list[Thread], memory: Memory) -> None:
        for group in grouped(threads, lock.of):
            memory[lock.of(group[0]) + 1] = len(group)
            memory[lock.of(group[0]) + 2] = min(len(group), limit)

    leave = f"if (drawn >= {limit}) return;"
    return Step(
        [draw(place, "drawn", lock), leave, "__syncthreads();", f"atomicAdd(&words[{lock} + 2], 1);"], action=action
    )


def publish(place: Place, cell: str, value: Term | str) -> str:
    """A cell is a value and its flag."""
    return f"words[{cell}] = {value}; __threadfence(); {place.random.choice(SIGNALS).format(f'words[{cell} + 1]')}"


def receive(place: Place, cell: str, target: str) -> str:
    poll = place.random.choice(POLLS).format(f"words[{cell} + 1]")
    return f"while (!{poll}) {{}} __threadfence(); {absorbing(target, f'words[{cell}]')}"


def broadcast(place: Place) -> Step | None:
    """One thread raises a flag that others wait for, perhaps with both behind different sites of one barrier."""
    if not place.has_all_threads():
        return None
    cell, value, target = place.own_words(2), place.value(), place.variable()
    writer, waits = place.random.randrange(place.script.threads), place.test(place.any_spread())
    write = f"if (tid == {writer}) {{ {publish(place, cell.text, value)} }}"
    wait = f"if (tid != {writer} && {waits}) {{ {receive(place, cell.text, target)} }}"

    def action(threads: list[Thread], memory: Memory) -> None:
        for thread in threads:
            if thread["tid"] == writer:
                memory[cell.of(thread)], memory[cell.of(thread) + 1] = value.of(thread), 1
        for thread in threads:
            if thread["tid"] != writer and waits.of(thread):
                absorb(thread, target, memory[cell.of(thread)])

    if place.chance(0.25):
        arms = f"if (warp != {writer // 32}) {{ __syncthreads(); {wait} }} else {{ __syncthreads(); {write} {wait} }}"
        return Step([arms], action=action)
    return Step([write, wait], action=action)


def relay(place: Place) -> Step | None:
    """Each thread waits for one at a distance and passes the value on, so lanes wait for lanes and warps for warps."""
    if not place.has_all_threads():
        return None
    count, target = place.script.threads, place.variable()
    first, distance = place.own_words(2 * count), place.random.choice((1, 5, 32, 33)) * place.random.choice((1, -1))

    def action(threads: list[Thread], memory: Memory) -> None:
        for thread in sorted(threads, key=lambda each: -distance * each["tid"]):
            cell = first.of(thread) + 2 * thread["tid"]
            if 0 <= thread["tid"] + distance < count:
                absorb(thread, target, memory[cell + 2 * distance])
            memory[cell], memory[cell + 1] = thread[target], 1

    wait = f"if (tid + {distance} < {count}) {{ {receive(place, f'{first} + 2 * (tid + {distance})', target)} }}"
    return Step([wait, publish(place, f"{first} + 2 * tid", target)], action=action)


def rebased(place: Place, array: str, index: Term) -> str:
    """An element, through a pointer that was moved back by a position on either side of 2^31 or 2^32."""
    if place.chance(0.2):
        far = f"({place.random.choice((1 << 33, (1 << 32) - 9))}ull + zero)"
        return f"({array} - {far})[{far} + {index}]"
    first = hidden(place.random.choice((7, (1 << 31) - 9, 3_000_000_000, (1 << 32) - 100_000)))
    return f"({array} - {first})[{first} + {index}]"


def exchange(place: Place) -> Step | None:
    """Threads swap values through shared or global memory between two barriers."""
    if not place.has_all_threads():
        return None
    count, value, target = place.script.threads, place.value(), place.variable()
    source = place.random.choice((place.below(count), combined(hidden(count - 1), "-", named("tid"))))
    first = place.own_words(count) if place.chance(0.3) else None
    array = f"(words + {first})" if first else place.script.fresh_name("tile")

    def action(threads: list[Thread], memory: Memory) -> None:
        for block in grouped(threads, lambda thread: thread["bid"]):
            given = [value.of(thread) for thread in block]
            for thread in block:
                if first:
                    memory[first.of(thread) + thread["tid"]] = given[thread["tid"]]
                absorb(thread, target, given[source.of(thread)])

    declaration = "" if first else f"__shared__ u32 {array}[{count}]; "
    write, read = f"{rebased(place, array, named('tid'))} = {value};", absorbing(target, rebased(place, array, source))
    return Step([f"{declaration}{write} __syncthreads();", f"{read} __syncthreads();"], action=action)


def barrier(place: Place) -> Step | None:
    """Perhaps one that the lanes of a warp pass at two sites."""
    if place.control != Spread.BLOCK:
        return None
    test, target = place.test(), place.variable()
    if place.chance(0.7):
        return Step(["__syncthreads();"], action=lambda _threads, _memory: None)

    def action(threads: list[Thread], _memory: Memory) -> None:
        for thread in threads:
            absorb(thread, target, 1 if test.of(thread) else 2)

    arms = [f"{{ UNALIGNED_BARRIER; {absorbing(target, str(arm))} }}" for arm in (1, 2)]
    return Step([f"if {test} {arms[0]} else {arms[1]}"], action=action)
