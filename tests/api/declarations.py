"""Reads what a set of headers declares, as the compiler sees it: layouts, constants, prototypes and symbols."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness import Folder

QUALIFIERS = ("typedef", "const_type", "volatile_type", "restrict_type")
RECORDS = ("structure_type", "union_type", "class_type")
POINTER_BYTES = 8


@dataclass
class Entry:
    """One of DWARF's."""

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Entry"] = field(default_factory=list)
    type: "Entry | None" = None

    @property
    def name(self) -> str:
        return self.attributes.get("name", "").rpartition(": ")[2]

    def number(self, attribute: str) -> int:
        return int(self.attributes.get(attribute, "0").split()[0], 0)

    def bare(self) -> "Entry":
        return (self.type or VOID).bare() if self.tag in QUALIFIERS else self

    def size(self) -> int:
        bare = self.bare()
        if bare.tag != "array_type":
            return bare.number("byte_size") or POINTER_BYTES * (bare.tag == "pointer_type")
        size = bare.type.size()
        for extent in bare.children:
            size *= extent.number("upper_bound") + 1
        return size

    def alignment(self) -> int:
        if "alignment" in self.attributes:
            return self.number("alignment")
        if self.tag in RECORDS:
            return max((member.alignment() for member in self.children if member.tag == "member"), default=1)
        return self.type.alignment() if self.tag in (*QUALIFIERS, "member", "array_type") and self.type else self.size()

    def is_refused(self) -> bool:
        return (self.bare().type or VOID).name == "cushim_refused_type"

    def passing(self) -> str:
        """What a call must agree on."""
        bare = self.bare()
        kind = "record" if bare.tag in RECORDS else "real" if "float" in bare.attributes.get("encoding", "") else "word"
        return f"{kind}{self.size()}"

    def members(self, path: str = "", start: int = 0) -> Iterator[tuple[str, str]]:
        for member in self.bare().children if self.bare().tag in RECORDS else ():
            if member.tag == "member":
                place = start + member.number("data_member_location")
                inner = f"{path}.{member.name}" if member.name else path
                if member.name:
                    yield inner, f"{member.type.size()} bytes at {place}"
                if not member.type.name:
                    yield from member.type.members(inner, place)


VOID = Entry("void")


def debug_entries(folder: Folder, path: str) -> list[Entry]:
    """Those at file scope."""
    entries, parents = {}, [Entry("file")]
    for line in folder.run("readelf", "--debug-dump=info", path).stdout.splitlines():
        if match := re.match(r" <(\d+)><(\w+)>: .*\(DW_TAG_(\w+)\)", line):
            entries[int(match[2], 16)] = entry = Entry(match[3])
            del parents[int(match[1]) + 1 :]
            parents[-1].children.append(entry)
            parents.append(entry)
        elif match := re.match(r" +<\w+> +DW_AT_(\w+) *: (.*)", line):
            parents[-1].attributes[match[1]] = match[2].strip()
    for entry in entries.values():
        if "type" in entry.attributes:
            entry.type = entries[int(entry.attributes["type"].strip("<>"), 16)]
    return parents[1].children


class Headers:
    """Each method gives a dictionary from a name to a fact about it."""

    def __init__(self, folder: Folder, headers: list[str], options: list[str]) -> None:
        self.folder = folder
        self.includes = "".join(f"#include <{header}>\n" for header in headers)
        self.options = options

    def compile(self, text: str, *options: str) -> str:
        self.folder.write("probe.c", self.includes + text)
        return self.folder.run("gcc", "-w", *self.options, *options, "probe.c").stdout

    def entries(self, text: str = "") -> list[Entry]:
        self.compile(text, "-g", "-fno-eliminate-unused-debug-types", "-c", "-o", "probe.o")
        return debug_entries(self.folder, "probe.o")

    def layouts(self) -> dict[str, str]:
        """Of types, their members and their enumerators."""
        facts = {}
        for entry in self.entries():
            if (
                entry.name
                and entry.tag in (*RECORDS, "typedef", "enumeration_type")
                and entry.size()
                and not entry.is_refused()
            ):
                facts[entry.name] = f"{entry.size()} bytes, aligned to {entry.alignment()}"
                facts.update(entry.members(entry.name))
            for constant in entry.children if entry.tag == "enumeration_type" else ():
                facts[constant.name] = str(constant.number("const_value"))
        return facts

    def linkage_names(self) -> dict[str, str]:
        """How C++ spells each type in symbols. Files built on either set of headers must agree, to link together."""
        names = {entry.name for entry in self.entries() if entry.tag == "typedef" and not entry.is_refused()}
        text = "".join(f"void probe_{name}_as({name} *) {{}}\n" for name in names if re.match("cu|CU", name))
        return dict(re.findall(r"^_Z\d+probe_(\w+?)_as(P.*):", self.compile(text, "-xc++", "-S", "-o-"), re.M))

    def macros(self) -> dict[str, str]:
        """Fully expanded."""
        names = re.findall(r"^#define ((?:cu|CU)\w+) ", self.compile("", "-E", "-dM"), re.M)
        text = "".join(f'"{name}" {name}\n' for name in names if not name.startswith("CUSHIM"))
        return dict(re.findall(r'^"(\w+)" (.*)$', self.compile(text, "-E", "-P"), re.M))

    def constants(self) -> dict[str, str]:
        """The macros that are numbers, perhaps cast."""
        token = r"0x[\da-fA-F]+[uUlL]*|[\d.]+([eE][-+]?\d+)?[fFuUlL]*|\((cu|CU|unsigned|int|void)[\w *]*\)|[-+*/|<~() ]"
        names = [name for name, text in self.macros().items() if re.search(r"\d", text) and not re.sub(token, "", text)]
        number = "(long double)__builtin_choose_expr(_Generic(x, float: 1, double: 1, default: 0), x, (long long)(x))"
        lines = "".join(f'__builtin_printf("{name} %.20Lg\\n", NUMBER({name}));\n' for name in names)
        self.compile(f"#define NUMBER(x) {number}\nint main(void) {{\n{lines}}}\n", "-o", "probe")
        return dict(line.split() for line in self.folder.run("./probe").stdout.splitlines())

    def functions(self) -> set[str]:
        """Those that a program may call, and that a library must define."""
        self.compile("", "-fsyntax-only", "-aux-info", "probe.txt")
        declared = re.findall(r"\*/ extern [^(]*?\b((?:cu|nvrtc)\w+) \((.*)", self.folder.read("probe.txt"))
        names = {name for name, rest in declared if "..." not in rest and not name.startswith("cushim")}
        return names | {alias for alias, name in self.macros().items() if name in names}

    def calls(self, names: set[str]) -> dict[str, str]:
        """The symbol that each function has, and how its result and parameters are passed."""
        text = "".join(f"__typeof__({name}) *address_{name} = {name};\n" for name in names)
        symbols = dict(re.findall(r"^address_(\w+):\s+\.\w+\s+(\w+)", self.compile(text, "-S", "-o-"), re.M))
        facts = {}
        for entry in self.entries(text):
            if entry.name.startswith("address_"):
                name, function = entry.name.removeprefix("address_"), entry.type.type.bare()
                parameters = ", ".join(parameter.type.passing() for parameter in function.children)
                facts[name] = f"{(function.type or VOID).passing()} {symbols[name]}({parameters})"
        return facts
