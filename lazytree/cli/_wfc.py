"""`lazytree wfc`."""

import colorsys
import io
import os
import sys
import warnings
from argparse import ArgumentParser, Namespace
from contextlib import closing
from itertools import chain
from typing import Any

from lazytree._core.meter import countdown
from lazytree._support.extras import extra
from lazytree._support.text import MAX_LINE, NOT_TEXT, name_of, opened, printable, undecoded
from lazytree.cli._options import (
    FINE,
    NO_SOLUTION,
    add_encoding,
    add_timeout,
    at_least,
    pair,
    source,
)
from lazytree.cli._searching import each
from lazytree.strategies._restarts import restarts
from lazytree.wfc import Wave
from lazytree.wfc._sample import TOO_LARGE

_MAX_PIXELS = 100_000_000
_PICTURES = (".png", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".ppm", ".jpg", ".jpeg")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sample", metavar="SAMPLE", help="a picture, a rectangle of text, or - for stdin")
    add("--size", type=pair, default=(48, 24), metavar="WxH", help="width and height (48x24)")
    add("-n", type=at_least(1), default=3, help="the side of a pattern (3)")
    add("--seed", type=int, help="the same seed gives the same result")
    add("--wrap", action="store_true", help="patterns run across the sample's edges")
    add("--periodic", action="store_true", help="the result tiles the plane")
    add("-o", "--output", metavar="FILE", help="a picture if it is named like one; else text")
    add("--scale", type=at_least(1), metavar="N", help="pixels a cell, in a picture (1)")
    add_encoding(parser)
    add_timeout(parser)


def run(args: Namespace) -> int:
    width, height = args.size
    scale = args.scale or 1
    time_left = countdown(args.timeout)
    picture = (args.output or "").lower().endswith(_PICTURES)
    image = extra("PIL.Image", "pictures") if picture else None
    if args.scale and not picture:
        raise ValueError("--scale needs a picture to write, such as -o out.png")
    if width * height * scale**2 > _MAX_PIXELS:
        raise ValueError(f"the result would be over the limit of {_MAX_PIXELS:,} pixels")
    try:
        sample = _sample(args.sample, args.encoding)
        if not picture and not isinstance(sample, str):
            raise ValueError("a picture needs a picture to write, such as -o out.png")
        options = {"wrap": args.wrap, "periodic": args.periodic, "seed": args.seed}
        wave = Wave.from_sample(sample, args.n, (height, width), **options)
    except ValueError as error:
        raise ValueError(f"{name_of(args.sample)}: {error}") from None
    search = restarts(wave, seed=wave.seed)
    with closing(each(search, time_left(), sys.stderr.isatty(), whole=False)) as found:
        rows = next(found, None)
    if rows is None:
        advice = "try a smaller -n" if args.wrap else "try a smaller -n, or --wrap"
        print(f"lazytree: the sample's patterns cannot fill this size; {advice}", file=sys.stderr)
        return NO_SOLUTION
    if image:
        cells = list(chain.from_iterable(rows))
        colors = map(_palette(sample).get, cells) if isinstance(sample, str) else cells
        result = image.frombytes("RGBA", args.size, bytes(chain.from_iterable(colors)))  # type: ignore[arg-type]
        least_alpha, _ = result.getchannel("A").getextrema()
        if least_alpha == 255:
            result = result.convert("RGB")
        _write(args.output, _encoded(result, scale, args.output))
    elif args.output:
        text = "".join("".join(row) + os.linesep for row in rows)
        _write(args.output, text.encode(args.encoding))
    else:
        print(*(printable("".join(row)) for row in rows), sep="\n")
    return FINE


def _encoded(picture: Any, scale: int, name: str) -> bytes:
    """The picture in the format of this name, with a warning if that changes its colours."""
    image = extra("PIL.Image", "pictures")
    form = image.registered_extensions()["." + name.rpartition(".")[2].lower()]

    def encode(picture: Any) -> io.BytesIO:
        # WebP is lossy unless told, and without `exact` it changes transparent pixels.
        picture.save(file := io.BytesIO(), form, lossless=True, exact=True)
        return file

    if form == "JPEG":  # it has no transparency, and is always lossy
        picture, is_lossy = picture.convert("RGB"), True
    else:
        read_back = image.open(encode(picture)).convert(picture.mode)
        is_lossy = read_back.tobytes() != picture.tobytes()
    if is_lossy:
        print(f"lazytree: {form} changes the colours; PNG and WebP keep them", file=sys.stderr)
    size = picture.width * scale, picture.height * scale
    return encode(picture.resize(size, image.Resampling.NEAREST)).getvalue()


def _write(name: str, data: bytes) -> None:
    """All is encoded before the file is opened, so only the disk can leave it cut short."""
    file = open(name, "wb")  # noqa: SIM115  (a file that would not open is not ours to remove)
    try:
        with file:
            file.write(data)
    except OSError:
        if os.path.isfile(name):
            os.remove(name)
        raise


def _sample(argument: str, encoding: str) -> Any:
    """The sample as text if it is text; else as a picture."""
    with opened(source(argument, encoding), encoding) as file:
        text = file.read(MAX_LINE)
    if "\0" not in text and not undecoded(text) and not argument.lower().endswith(_PICTURES):
        return text.lstrip("\ufeff")
    image = extra("PIL.Image", "pictures")
    try:
        with warnings.catch_warnings(action="error", category=image.DecompressionBombWarning):
            return image.open(argument)
    except (image.DecompressionBombWarning, image.DecompressionBombError):
        raise ValueError(TOO_LARGE) from None
    except OSError:
        raise ValueError(f"this is no picture, and {NOT_TEXT}") from None


def _palette(sample: str) -> dict[str, tuple[int, ...]]:
    """A colour for each character, with hues a golden angle apart."""
    colors: dict[str, tuple[int, ...]] = {}
    for number, char in enumerate(sorted(set(sample) - set("\r\n"))):
        shade = colorsys.hls_to_rgb(0.58 + 0.382 * number, (0.85, 0.35, 0.6)[number % 3], 0.5)
        colors[char] = (*(round(255 * part) for part in shade), 255)
    return colors
