import os
import struct
import zlib

import pytest
from PIL import Image

from lazytree.cli import main


@pytest.fixture
def wfc(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board.txt").write_text("aba\nbab\n")

    def run(sample, *args):
        status = main(["wfc", sample, "--size", "6x4", "-n", "2", "--seed", "1", *args])
        return status, *capsys.readouterr()

    return run


def colors(name):
    with Image.open(name) as image:
        return sorted(color for _, color in image.convert("RGB").getcolors())


def test_text_and_pictures(wfc, tmp_path):
    assert wfc("board.txt")[1].split() in (["ababab", "bababa"] * 2, ["bababa", "ababab"] * 2)
    assert wfc("board.txt", "-o", "first.png")[0] == 0
    assert wfc("first.png", "-o", "second.png", "--scale", "3")[0] == 0
    with Image.open("second.png") as image:
        assert (image.size, len(image.getcolors())) == ((18, 12), 2)
    (tmp_path / "odd.txt").write_text("ab\ncd\n")
    assert wfc("odd.txt")[0] == 1


@pytest.mark.parametrize(
    ("mode", "name", "shades", "greys"),
    [
        ("I;16", "deep.png", [1000, 30_000, 65_535], [3, 117, 255]),
        ("I;16", "deep.png", [1000, 1001, 1002], [0, 127, 255]),
        ("I;16B", "deep.tif", [300, 30_000, 65_535], [1, 117, 255]),
        ("I", "deep.tif", [10, 20, 30], [10, 20, 30]),
        ("F", "deep.tif", [0.1, 0.2, 0.3], [0, 127, 255]),
    ],
)
def test_deep_greys_stay_apart(wfc, mode, name, shades, greys):
    image = Image.new(mode, (6, 3))
    for x in range(6):
        for y in range(3):
            image.putpixel((x, y), shades[x % 3])
    image.save(name)
    assert wfc(name, "-o", "out.png")[0] == 0
    assert colors("out.png") == [(grey,) * 3 for grey in greys]


@pytest.mark.parametrize("form", ["webp", "gif", "bmp", "tif", "ppm", "jpg", "JPEG"])
def test_colours_are_kept_or_there_is_a_warning(wfc, form):
    wfc("board.txt", "-o", "exact.png")
    status, _, err = wfc("board.txt", "-o", f"out.{form}", "--scale", "2")
    lossy = form.lower().startswith("j")
    assert (status, "changes the colours" in err) == (0, lossy)
    assert (colors(f"out.{form}") == colors("exact.png")) != lossy


def test_a_failed_save_leaves_no_file_and_spoils_none(wfc, tmp_path):
    too_wide = "--size", "200x2", "--scale", "100", "-o"  # for WebP
    (tmp_path / "old.webp").write_text("old")
    assert (
        wfc("board.txt", *too_wide, "new.webp")[0]
        == wfc("board.txt", *too_wide, "old.webp")[0]
        == 2
    )
    assert not os.path.exists("new.webp") and (tmp_path / "old.webp").read_text() == "old"


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("side", [2000, 10_000, 20_000])
def test_a_huge_sample_gets_our_refusal(wfc, tmp_path, side):
    Image.new("1", (1, 1)).save("huge.png")
    png = (tmp_path / "huge.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    (tmp_path / "huge.png").write_bytes(
        png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
    )
    status, _, err = wfc("huge.png", "-o", "out.png")
    assert status == 2 and "larger than the limit of 1,000,000 cells" in err
