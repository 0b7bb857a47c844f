#!/usr/bin/env python3
"""Both engines emit the same events, simd a warp at a time, and a second reader gets them beside the checker."""

from harness import PROJECT, Folder, main, test
from marks import HERE, build, line_of

FULL = 0xFFFFFFFF
# The kind, line, warp, lanes, and the offsets that valid accesses go to.
Event = tuple[str, int, int, int, list[int]]


def events(folder: Folder, *settings: str) -> list[Event]:
    result = folder.attempt("env", *settings, "./program")
    assert "error: out-of-bounds: 4-byte write at offset 264" in result.stderr, result.stderr
    assert "by thread [33,0,0]" in result.stderr and "2 x out-of-bounds" in result.stderr, result.stderr
    rows = map(str.split, result.stdout.splitlines())
    return [(kind, int(line), int(warp), int(lanes, 16), [*map(int, rest)]) for kind, line, warp, lanes, *rest in rows]


def by_lane(event: Event) -> list[Event]:
    kind, line, warp, lanes, offsets = event
    if not line:
        return [event]
    return [(kind, line, warp, 1 << lane, offsets[lane : lane + 1]) for lane in range(32) if lanes >> lane & 1]


@test
def a_warp_at_a_time(folder: Folder) -> None:
    folder.run("cushim-cc", f"-I{PROJECT}", "-c", str(HERE / "printing_reader.c"), "-o", "reader.o")
    build(folder, "emitting.cu", "--check", "--engine=simd", "reader.o")
    store, fence, sync, barrier = (line_of("emitting.cu", mark) for mark in ("store", "fence", "collective", "barrier"))
    expected: list[Event] = []
    for warp, offsets in enumerate(([0, 8, 16], [256])):
        expected += [("access", store, warp, 0b111, offsets), ("fence", fence, warp, FULL, [])]
        expected += [("arrival", sync, warp, FULL, []), ("synced", 0, warp, FULL, [])]
        expected += [("arrival", barrier, warp, FULL, [])]
    expected += [("opened", 0, 0, 1, [])]
    assert events(folder) == expected
    assert sorted(events(folder, "CUSHIM_FIBERS=1")) == sorted(lane for event in expected for lane in by_lane(event))


if __name__ == "__main__":
    main()
