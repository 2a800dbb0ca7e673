"""The Base64 form of lz-string, the JavaScript library that f-puzzles compresses its links with.

It is LZW over UTF-16 code units, with a table that starts empty. A character is spelt out when it
first occurs, and has a code from then on. A code takes as many bits as the size of the reader's
table does. Each number is written from its lowest bit up, and six bits make a Base64 digit.

The Python ports of lz-string cannot stop at a limit, and n codes may inflate to n²/2 characters.
"""

import struct
from string import ascii_lowercase, ascii_uppercase, digits
from typing import TypeAlias

from more_itertools import sliced

_Phrase: TypeAlias = str  # in which each character is one UTF-16 code unit

_BASE64 = ascii_uppercase + ascii_lowercase + digits + "+/"
_BITS_OF = {digit: f"{value:06b}" for value, digit in enumerate(_BASE64)}

# The first codes announce a character of 8 bits, a character of 16 bits, and the end.
_NARROW, _WIDE, _END = range(3)
_RESERVED = 3


class TooLong(ValueError):
    """The text is longer than the caller's limit."""


def compress(text: str) -> str:
    """What `LZString.compressToBase64` gives.

    >>> compress("Hello, Hello")
    'BIUwNmD2A0AEoUkA'
    """
    units = _code_units(text)
    codes: dict[_Phrase, int] = {}
    bits: list[str] = []
    readers_table = _RESERVED  # its size; the reader learns each phrase one step after we do
    previous, start = "", 0
    while start < len(units):
        first = units[start]
        is_new = first not in codes
        if is_new:
            codes[first] = _RESERVED + len(codes)
        if previous:
            codes[previous + first] = _RESERVED + len(codes)
        end = start + 1
        while not is_new and end < len(units) and units[start : end + 1] in codes:
            end += 1
        phrase, width = units[start:end], readers_table.bit_length()
        if not is_new:
            bits.append(_written(codes[phrase], width))
        elif ord(first) < 256:
            bits += [_written(_NARROW, width), _written(ord(first), 8)]
        else:
            bits += [_written(_WIDE, width), _written(ord(first), 16)]
        readers_table = _RESERVED + len(codes)
        previous, start = phrase, end
    bits.append(_written(_END, readers_table.bit_length()))
    return _in_base64("".join(bits))


def decompress(data: str, limit: int) -> str:
    """The text, if it has at most `limit` code units. Damaged data raises `ValueError`.

    >>> decompress("BIUwNmD2A0AEoUkA", limit=100)
    'Hello, Hello'
    """
    bits = _Bits(data)
    table: list[_Phrase] = [""] * _RESERVED
    phrases: list[_Phrase] = []
    previous, length = "", 0
    while (code := bits.read(len(table).bit_length())) != _END:
        if code in (_NARROW, _WIDE):
            phrase = chr(bits.read(8 if code == _NARROW else 16))
            table.append(phrase)
        elif code < len(table):
            phrase = table[code]
        elif code == len(table) and previous:  # the phrase that this very step adds
            phrase = previous + previous[0]
        else:
            raise ValueError(f"code {code} is used before it is defined")
        length += len(phrase)
        if length > limit:
            raise TooLong(f"over {limit:,} characters")
        if previous:
            table.append(previous + phrase[0])
        phrases.append(phrase)
        previous = phrase
    # Decoding joins each pair of surrogates into one character.
    return "".join(phrases).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


class _Bits:
    """The bits of Base64 text, read a number at a time."""

    def __init__(self, data: str) -> None:
        try:
            self._bits = "".join(_BITS_OF[digit] for digit in data.partition("=")[0])
        except KeyError as error:
            raise ValueError(f"{error} is no Base64 digit") from None
        self._position = 0

    def read(self, width: int) -> int:
        bits = self._bits[self._position : self._position + width]
        if len(bits) < width:
            raise ValueError("the data ends too soon")
        self._position += width
        return int(bits[::-1], 2)


def _written(number: int, width: int) -> str:
    return f"{number:0{width}b}"[::-1]


def _code_units(text: str) -> str:
    encoded = text.encode("utf-16-le", "surrogatepass")
    return "".join(chr(unit) for (unit,) in struct.iter_unpack("<H", encoded))


def _in_base64(bits: str) -> str:
    padded = bits + "0" * (6 - len(bits) % 6)  # the original adds a whole digit, rather than none
    text = "".join(_BASE64[int(six, 2)] for six in sliced(padded, 6))
    return text + "=" * (-len(text) % 4)
