import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazytree.sudoku.io._lzstring import TooLong, compress, decompress

# What `compressToBase64` of lz-string 1.5.0 returns under Node.
FROM_JAVASCRIPT = {
    "": "Q===",
    "a": "IZA=",
    "aa": "IbI=",
    "a" * 20: "IY1/kA==",
    "ab" * 6: "IYI17Sg=",
    "Étude ♠ 🙂🙂": "JMFwrgJgpgBIBmQ0LwbghPZUA===",
    '{"size":4,"grid":[[{},{},{},{}],[{},{},{},{}]]}': (
        "N4IgzglgXgpiBcAWANCA5gJwgEwQbT2AF9ljSTiBdZQiu8yyooA="
    ),
    "0123456789" * 8: "AwRgTAzALArAbAdgBwE5SVo17r2W8XLAjPbQzfHS804oA===",
}


@pytest.mark.parametrize(("text", "data"), FROM_JAVASCRIPT.items())
def test_it_agrees_with_the_original(text, data):
    assert compress(text) == data
    assert decompress(data, 100) == decompress(data.rstrip("="), 100) == text


@given(st.text() | st.text("ab", min_size=50))
def test_what_is_compressed_comes_back(text):
    assert decompress(compress(text), 2 * len(text)) == text


def test_the_limit_is_exact():
    data = compress("," * 1000)
    assert len(decompress(data, 1000)) == 1000
    with pytest.raises(TooLong):
        decompress(data, 999)


@pytest.mark.parametrize(
    ("data", "message"),
    [("", "too soon"), ("IYI17", "too soon"), ("////", "before it is defined"), ("I$", "Base64")],
)
def test_damage(data, message):
    with pytest.raises(ValueError, match=message):
        decompress(data, 100)
