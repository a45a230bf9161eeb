"""Writes fixtures/images.json, resizes.json and segmentation.json.

The first two hold small seeded files, and the SHA-256 of the pixels that Pillow gives for them. The last holds seeded
masks, and scikit-learn's scores for them.
"""

import base64
import hashlib
import io
import struct
import zlib

import numpy as np
from make_metric_fixtures import write
from PIL import Image, ImageOps
from sklearn import metrics

WIDTH, HEIGHT = 11, 9
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def digest(values, dtype):
    return hashlib.sha256(np.asarray(values).astype(dtype).tobytes()).hexdigest()[:16]


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def scanline(row, bits):
    if bits == 16:
        return b"\0" + row.astype(">u2").tobytes()
    return b"\0" + np.packbits(np.unpackbits(row.astype(np.uint8).reshape(-1, 1), axis=1)[:, -bits:]).tobytes()


def png(samples, kind, bits, interlaced=False, before=b"", after=b""):
    """Pillow reads every kind of PNG, but writes only some."""
    parts = [samples[top::down, left::across] for left, top, across, down in ADAM7] if interlaced else [samples]
    pixels = b"".join(scanline(row, bits) for part in parts if part.size for row in part)
    header = struct.pack(">IIBBBBB", samples.shape[1], samples.shape[0], bits, kind, 0, 0, interlaced)
    body = chunk(b"IHDR", header) + before + chunk(b"IDAT", zlib.compress(pixels)) + after + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + body


def jpeg(image, **options):
    file = io.BytesIO()
    image.save(file, "JPEG", **{"optimize": True, **options})
    return file.getvalue()


def exif(orientation, order):
    """The orientation follows another tag."""
    tags = struct.pack(f"{order}HHHIIHHIHHI", 2, 0x0100, 4, 1, WIDTH, 0x0112, 3, 1, orientation, 0, 0)
    return (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8) + tags


def case(file, values=None, rgb=None):
    """`values` and `rgb` are given only where Headroom parts from Pillow on purpose."""
    stored = Image.open(io.BytesIO(file))
    image = ImageOps.exif_transpose(stored)
    is_colour = False
    if values is None:
        values = np.asarray(image.convert("RGB") if image.mode == "CMYK" else image).astype(np.uint32)
    if values.ndim == 3:
        is_colour = values.shape[2] >= 3 and bool(np.ptp(values[..., :3], axis=2).any())
        values = values[..., :3] @ [65536, 256, 1] if is_colour else values[..., 0]
    if rgb is None:
        rgb = image.convert("RGBA").convert("RGB")
    return {
        "file": base64.b64encode(file).decode(),
        "size": image.size,
        "orientation": stored.getexif().get(0x0112, 1),
        "rgb": digest(rgb, "u1"),
        "values": digest(values, "<u4"),
        "is_colour": is_colour,
        "palette": np.reshape(image.getpalette() or [], (-1, 3)).tolist(),
    }


def png_cases(rng):
    def noise(bits, *channels):
        return rng.integers(2**bits, size=(HEIGHT, WIDTH, *channels))

    def as_rgb(levels):
        return np.dstack([levels] * 3)

    gamma = chunk(b"gAMA", struct.pack(">I", 100_000))
    for interlaced, suffix in ((False, ""), (True, ", interlaced")):
        for bits in (1, 2, 4, 8, 16):
            # Pillow stretches the levels of 2 and 4 bits, and clips those of 16 when it makes RGB.
            levels = noise(bits)
            file = png(levels, GREY, bits, interlaced, gamma)
            rgb = as_rgb(levels >> 8) if bits == 16 else None
            yield f"grey {bits}{suffix}", case(file, levels if bits in (2, 4) else None, rgb)
        for bits in (1, 2, 4, 8):
            colours = chunk(b"PLTE", rng.bytes(3 * 2 ** min(bits, 5)))
            clear = chunk(b"tRNS", b"\0\x80") if interlaced else b""
            yield f"palette {bits}{suffix}", case(png(noise(min(bits, 5)), PALETTE, bits, interlaced, colours + clear))
        for bits in (8, 16):
            yield f"RGB {bits}{suffix}", case(png(noise(bits, 3), RGB, bits, interlaced, gamma))
            yield f"RGBA {bits}{suffix}", case(png(noise(bits, 4), RGBA, bits, interlaced))
            samples = noise(bits, 2)
            yield f"grey and alpha {bits}{suffix}", case(png(samples, GREY_ALPHA, bits, interlaced), samples[..., 0])

    yield "one column, interlaced", case(png(noise(8, 3)[:3, :1], RGB, 8, interlaced=True))
    yield "palette with tRNS", case(png(noise(2), PALETTE, 8, before=chunk(b"PLTE", rng.bytes(12)) + clear))
    yield "grey with tRNS", case(png(noise(2), GREY, 8, before=chunk(b"tRNS", b"\0\1")))
    yield "RGB, all grey", case(png(as_rgb(noise(8)), RGB, 8))
    levels = noise(10)
    yield "RGB 16, all grey", case(png(as_rgb(levels), RGB, 16), levels)
    samples = as_rgb(noise(16))
    samples[-1, -1] = (60_000, 0, 0)
    yield "RGB 16, grey but for its last pixel", case(png(samples, RGB, 16))
    alpha = 255 * noise(1)
    yield "drawn in alpha", case(png(np.dstack([np.full((HEIGHT, WIDTH, 3), (200, 0, 0)), alpha]), RGBA, 8), alpha)
    yield "one opaque colour", case(png(np.full((HEIGHT, WIDTH, 4), (200, 0, 0, 255)), RGBA, 8))
    for orientation in range(1, 9):
        block = chunk(b"eXIf", exif(orientation, "<>"[orientation % 2]))
        place = {"before" if orientation % 3 else "after": block}
        yield f"PNG turned {orientation}", case(png(noise(8, 3)[:3, :4], RGB, 8, **place))


def jpeg_cases(rng):
    photo = Image.fromarray(rng.integers(256, size=(3, 4, 3), dtype=np.uint8)).resize((21, 18))
    yield "JPEG 4:2:0", case(jpeg(photo))
    yield "JPEG 4:2:2", case(jpeg(photo, subsampling=1))
    yield "JPEG 4:4:4", case(jpeg(photo, subsampling=0))
    yield "JPEG grey", case(jpeg(photo.convert("L")))
    yield "JPEG progressive", case(jpeg(photo, progressive=True))
    yield "JPEG with restarts", case(jpeg(photo, restart_marker_blocks=1))
    inks = Image.frombytes("CMYK", (4, 3), rng.bytes(48)).resize((WIDTH, HEIGHT))
    yield "JPEG CMYK", case(jpeg(inks))
    yield "JPEG with stray bytes", case(jpeg(photo).replace(b"\xff\xdb", b"\1\2\xff\xff\xdb", 1))
    yield "JPEG with a trailer", case(jpeg(photo) + b"a film may follow")
    for orientation in range(1, 9):
        block = b"Exif\0\0" + exif(orientation, "><"[orientation % 2])
        yield f"JPEG turned {orientation}", case(jpeg(photo.resize((7, 4)), exif=block))


def resize_cases(rng):
    """The test makes the same pictures: sample i of an image is (i * i + 7 * i) % 251, and label i is i % 251."""
    pairs = [((9, 7), (9, 7)), ((9, 7), (9, 20)), ((9, 7), (4, 7)), ((1, 1), (5, 3)), ((40, 30), (1, 1))]
    pairs += [((64, 48), (32, 24)), ((2, 301), (7, 40)), ((2, 301), (7, 400)), ((480, 36), (512, 51))]
    pairs += [tuple(map(tuple, rng.integers(1, 70, size=(2, 2)).tolist())) for _ in range(16)]
    for source, target in pairs:
        index = np.arange(source[0] * source[1] * 3)
        image = Image.frombytes("RGB", source, ((index * index + 7 * index) % 251).astype("u1").tobytes())
        mask = Image.frombytes("L", source, (index % 251).astype("u1").tobytes())
        corner = rng.uniform(0, 0.5, size=2) * source
        extent = rng.uniform(0.1, 1, size=2) * (source - corner)
        regions = {"whole": (0, 0, *source), "part": (*corner.round(3), *extent.round(3))}
        regions["whole pixels"] = (*np.floor(corner), *np.ceil(extent))
        for name, region in regions.items():
            left, top, width, height = map(float, region)
            box = (left, top, left + width, top + height)
            expected = {
                "source": source,
                "region": (left, top, width, height),
                "target": target,
                "bilinear": digest(image.resize(target, Image.Resampling.BILINEAR, box), "u1"),
                "nearest": digest(mask.resize(target, Image.Resampling.NEAREST, box), "<i2"),
            }
            yield f"{source} to {target}, {name}", expected


def mean_iou(truth, predicted):
    kept = truth >= 0
    return metrics.jaccard_score(truth[kept], predicted[kept], average="macro") if kept.any() else None


def segmentation_case(rng, classes, in_truth, in_prediction, ignored):
    """An image of 6 x 5 pixels for each of the shares in `ignored`. Each has only some of the classes."""
    truths = np.array([rng.choice(rng.choice(in_truth, size=3), size=30) for _ in ignored])
    predictions = np.where(rng.random(truths.shape) < 0.8, truths, rng.choice(in_prediction, size=truths.shape))
    truths[rng.random(truths.shape) < np.array(ignored)[:, None]] = -1
    truth, predicted = truths[truths >= 0], predictions[truths >= 0]
    own = [mean_iou(*pair) for pair in zip(truths, predictions, strict=True)]
    seen = np.union1d(truth, predicted)
    ious = dict(zip(seen, metrics.jaccard_score(truth, predicted, labels=seen, average=None), strict=True))
    return {
        "truths": truths.tolist(),
        "predictions": predictions.tolist(),
        "scores": {
            "mean_iou": mean_iou(truth, predicted),
            "mean_iou_per_image": np.mean([iou for iou in own if iou is not None]),
            "accuracy": metrics.accuracy_score(truth, predicted),
        },
        "ious": [ious.get(label) for label in range(classes)],
    }


def main():
    rng = np.random.default_rng(0)
    write("images.json", dict([*png_cases(rng), *jpeg_cases(rng)]))
    write("resizes.json", dict(resize_cases(rng)))
    cases = {
        "two classes": segmentation_case(rng, 2, [0, 1], [0, 1], [0, 0, 0]),
        "some pixels ignored": segmentation_case(rng, 6, range(6), range(6), [0.1, 0.5, 0.8, 0]),
        "an image ignored": segmentation_case(rng, 4, range(4), range(4), [0, 1, 0.2]),
        "absent from the truth": segmentation_case(rng, 5, range(3), range(5), [0, 0, 0]),
        "absent altogether": segmentation_case(rng, 7, [0, 2, 5], [0, 2, 3], [0, 0.1, 0]),
    }
    write("segmentation.json", cases)


if __name__ == "__main__":
    main()
