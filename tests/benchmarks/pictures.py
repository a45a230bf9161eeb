"""Writes segmentation data of any size, for the benchmarks beside it."""

import random
import struct
import zlib
from pathlib import Path

BLOCK = 32


def write_png(file: Path, rows: list[bytes], channels: int) -> None:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", len(rows[0]) // channels, len(rows), 8, 2 if channels == 3 else 0, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows), 1)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b""))


def write_pairs(folder: Path, size: tuple[int, int], classes: int, counts: dict[str, int]) -> Path:
    """No two are alike. An image repeats 16 rows of noise, and its mask is blocks of random classes."""
    width, height = size
    for split, count in counts.items():
        for index in range(count):
            draws = random.Random(f"{split}{index}")
            noise = [draws.randbytes(3 * width) for _ in range(16)]
            write_png(folder / "images" / split / f"{split}{index}.png", [noise[y % 16] for y in range(height)], 3)
            bands = [
                b"".join(bytes([draws.randrange(classes)]) * BLOCK for _ in range(0, width, BLOCK))[:width]
                for _ in range(0, height, BLOCK)
            ]
            rows = [bands[y // BLOCK] for y in range(height)]
            write_png(folder / "annotations" / split / f"{split}{index}.png", rows, 1)
    (folder / "classes.txt").write_text("".join(f"class {label}\n" for label in range(classes)))
    return folder
