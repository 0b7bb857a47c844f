#!/usr/bin/env python3
"""Write joe_kuo.bin to stdout, given the path of SciPy's _sobol_direction_numbers.npz. joe_kuo.md has the format."""

import array
import ast
import sys
import zipfile

DIMENSIONS = 20000


def read_rows(archive: zipfile.ZipFile, name: str) -> list[list[int]]:
    data = archive.read(f"{name}.npy")
    start = 10 + int.from_bytes(data[8:10], "little")
    header = ast.literal_eval(data[10:start].decode())
    values = array.array({"<i8": "q", "<u4": "I"}[header["descr"]], data[start:]).tolist()
    rows = header["shape"][0]
    width = len(values) // rows
    return [
        values[row::rows] if header["fortran_order"] else values[row * width : (row + 1) * width]
        for row in range(DIMENSIONS)
    ]


def pack(polynomial: int, numbers: list[int]) -> str:
    degree = polynomial.bit_length() - 1
    initial = (f"{number:0{i + 1}b}"[:-1] for i, number in enumerate(numbers[:degree]))
    return f"{degree:05b}" + f"{polynomial:b}"[1:-1] + "".join(initial)


def main() -> None:
    with zipfile.ZipFile(sys.argv[1]) as archive:
        polynomials, numbers = read_rows(archive, "poly"), read_rows(archive, "vinit")
    bits = "".join(pack(polynomials[i][0], numbers[i]) for i in range(1, DIMENSIONS))
    bits += "0" * (-len(bits) % 8)
    sys.stdout.buffer.write(int(bits, 2).to_bytes(len(bits) // 8, "big"))


if __name__ == "__main__":
    main()
