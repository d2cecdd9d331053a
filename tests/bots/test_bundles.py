"""Uploads as people really make them."""

import codecs
import random
import stat
import struct
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from bots.bundle import MAX_UPLOAD_BYTES, Bundle, BundleError, read_path, read_upload, source_text
from tests.bots.arena import RANDOM, bot, zipped

CLEAN = bot("assert len('caída') == 5  # caída")
WITH_HELPER = {
    "bot.py": bot("assert helper.WORD == open('data/caída.txt').read()", "import helper"),
    "helper.py": "WORD = 'caída'",
    "data/caída.txt": "caída",
}
SAVED = {
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-le"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Windows ANSI": CLEAN.encode("cp1252"),
}


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def inside(folder, files):
    return {f"{folder}{name}": data for name, data in files.items()}


def refusal(filename, data):
    with pytest.raises(BundleError) as raised:
        read_upload(filename, data)
    return raised.value


@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved_it_is_the_clean_file(form):
    assert read_upload("bot.py", SAVED[form]).files == {"bot.py": CLEAN.encode()}
    assert source_text(SAVED[form]) == CLEAN


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("# -*- coding: cp850 -*-", "cp850"),
        ("#!/usr/bin/env python\n# vim: set fileencoding=mac-roman :", "mac-roman"),
        ("# coding: utf-8", "utf-16"),
        ("# coding: utf-16", "utf-16"),
        ("# coding: latin-1", "utf-8-sig"),
    ],
)
def test_a_declared_encoding_plays_as_the_clean_file(header, encoding, arena):
    source = f"{header}\n{CLEAN}assert ord('í') == 237"
    bundle = read_upload("bot.py", source.encode(encoding))
    assert arena.play(bundle).games == arena.play(RANDOM).games


@pytest.mark.parametrize(
    "name",
    ["My Bot (1).PY", "caída.py", "random.py", "bots.py", "games.py", "test_bot.py", "x.txt"],
)
def test_any_file_name_will_do(name):
    for bundle in (
        read_upload(name, CLEAN.encode()),
        read_upload(f"C:\\a\\{name}", CLEAN.encode()),
    ):
        assert (bundle.files, bundle.entry_name) == ({"bot.py": CLEAN.encode()}, name)


def test_a_bot_named_after_a_module_can_import_that_module(arena):
    source = bot(top="import random, statistics; statistics.mean([random.random()])")
    for name in ("statistics.py", "random.py"):
        assert arena.log_of(read_upload("x.zip", zipped({name: source}))) == ""


ZIPS = {
    "macOS": inside("mybot/", WITH_HELPER | {".DS_Store": "x"})
    | {"mybot/": "", "__MACOSX/mybot/._bot.py": b"\0\5"},
    "decomposed accents": {n.replace("í", "i\u0301"): d for n, d in WITH_HELPER.items()},
    "Windows": {f"My Bot\\{n}".replace("/", "\\"): d for n, d in WITH_HELPER.items()}
    | {"My Bot\\Thumbs.db": "x", "My Bot\\__pycache__\\bot.cpython-311.pyc": "x"},
    "a code host": inside("repo-main/src/", WITH_HELPER)
    | inside("repo-main/", {"README.md": "", "setup.py": "", "tests/bot.py": RANDOM, ".git/x": ""}),
    "./": inside("./", WITH_HELPER),
    "another entry name": {n.replace("bot.py", "Main.py"): d for n, d in WITH_HELPER.items()},
    "upper case": {n.replace("bot.py", "BOT.PY"): d for n, d in WITH_HELPER.items()},
}


@pytest.mark.parametrize("origin", ZIPS)
def test_however_it_was_zipped_it_is_the_clean_bundle(origin):
    expected = {name: text.encode() for name, text in WITH_HELPER.items()}
    assert read_upload("bot.zip", zipped(ZIPS[origin])).files == expected


def test_utf8_names_need_no_flag():
    data = zipped({"bot.py": CLEAN, "caXXda": ""}).replace(b"caXXda", "caída".encode())
    assert "caída" in read_upload("bot.zip", data).files


def test_tests_beside_the_bot_are_not_taken_for_it():
    files = {"player.py": CLEAN, "test_player.py": RANDOM, "tests/fake.py": RANDOM}
    assert read_upload("bot.zip", zipped(files)).entry_name == "player.py"


def test_a_folder_plays_as_its_upload_does(arena, tmp_path):
    strays = {".env": "TOKEN=x", "env/pyvenv.cfg": "", "env/lib/bot.py": ""}
    strays["trunfo-data/secret-key"] = "x"
    for name, text in (WITH_HELPER | strays).items():
        (tmp_path / "mybot" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mybot" / name).write_text(text, "utf-8")
    local, uploaded = read_path(tmp_path / "mybot"), read_upload("a.zip", zipped(ZIPS["macOS"]))
    assert local.digest == uploaded.digest
    assert arena.play(local).games == arena.play(RANDOM).games


REFUSED = {
    "empty": ("bot.py", b"", "bot.py is empty"),
    "blank": ("bot.py", codecs.BOM_UTF8 + b" \r\n", "is empty"),
    "binary": ("bot.exe", b"MZ\x90\0\3\0", "not text"),
    "tar": ("bot.tar.gz", b"\x1f\x8b", "not a zip"),
    "notebook": ("bot.ipynb", b"{}", "Export"),
    "not a zip": ("bot.zip", b"hello", "damaged"),
    "cut short": ("bot.zip", zipped(WITH_HELPER)[:-30], "damaged"),
    "no code": ("bot.zip", zipped({"README.md": "x"}), "no Python file"),
    "two entries": ("a.zip", zipped({"a.py": RANDOM, "b.py": RANDOM, "c.py": ""}), "a.py, b.py."),
    "two folders": ("a.zip", zipped({"a/bot.py": "x", "b/bot.py": "x"}), "a/bot.py, b/bot.py"),
    "..": ("a.zip", zipped({"bot.py": RANDOM, "a/../../x": ""}), "outside the bundle"),
    "..\\": ("a.zip", zipped({"bot.py": RANDOM, "..\\x": ""}), "outside the bundle"),
    "absolute": ("a.zip", zipped({"bot.py": RANDOM, "/tmp/x": ""}), "outside the bundle"),
    "drive": ("a.zip", zipped({"bot.py": RANDOM, "C:\\x": ""}), "outside the bundle"),
    "link": ("a.zip", zipped({"bot.py": RANDOM, link("data"): "../secret"}), "data is a link"),
    "loop": ("a.zip", zipped({"bot.py": RANDOM, link("data"): "data"}), "data is a link"),
    "clash": ("a.zip", zipped({"bot.py": RANDOM, "a": "", "a/b": ""}), "file and a folder"),
    "twice": ("a.zip", zipped({"bot.py": RANDOM, "./bot.py": "x"}), "twice"),
    "long name": ("a.zip", zipped({"bot.py": RANDOM, "x" * 300: ""}), "too long"),
    "escape": ("a.zip", zipped({"bot.py": RANDOM, "\x1b[2J": ""}), "?[2J"),
    "bzip2": ("a.zip", zipped({"bot.py": RANDOM}, compression=zipfile.ZIP_BZIP2), "Deflate"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused_with_the_cause(case):
    filename, data, cause = REFUSED[case]
    error = refusal(filename, data)
    assert cause in str(error)
    assert not error.too_large


def test_a_link_inside_becomes_a_copy_and_one_that_leaves_is_refused(tmp_path):
    assert (
        read_upload("a.zip", zipped({"bot.py": "x", link("copy"): "bot.py"})).files["copy"] == b"x"
    )
    home = tmp_path / "mybot"
    home.mkdir()
    (home / "bot.py").write_text("x")
    (home / "copy").symlink_to("bot.py")
    assert read_path(home).files["copy"] == b"x"
    (tmp_path / "secret").touch()
    (home / "out").symlink_to("../secret")
    with pytest.raises(BundleError, match="out is a link"):
        read_path(home)


def test_limits_are_exact_and_named():
    many = {"bot.py": "x"} | {str(number): "" for number in range(999)}
    assert len(read_upload("a.zip", zipped(many)).files) == 1000
    assert read_upload("bot.py", b"#" * MAX_UPLOAD_BYTES)
    errors = {
        "10 MiB": refusal("bot.py", b"#" * (MAX_UPLOAD_BYTES + 1)),
        "1,000 files": refusal("a.zip", zipped(many | {"one more": ""})),
        "50 MiB": refusal("a.zip", zipped({"bot.py": "x", "zeros": bytes(50 << 20)})),
    }
    for limit, error in errors.items():
        assert limit in str(error)
        assert error.too_large


def test_a_zip_that_lies_about_its_size_is_damaged():
    size = 5 << 20
    data = zipped({"bot.py": bytes(size)}).replace(struct.pack("<I", size), struct.pack("<I", 9))
    assert "damaged" in str(refusal("a.zip", data))


def test_a_stored_bundle_comes_back_the_same():
    bundle = read_upload("a.zip", zipped(ZIPS["another entry name"]))
    again = Bundle.from_zip(bundle.to_zip())
    assert (again.files, again.entry_name, again.digest) == (bundle.files, "Main.py", bundle.digest)


def test_workers_that_unpack_at_once_leave_one_whole_folder(tmp_path):
    bundle = read_upload("a.zip", zipped(WITH_HELPER))
    with ThreadPoolExecutor(6) as pool:
        folders = set(pool.map(bundle.unpack, [tmp_path] * 6))
    assert folders == set(tmp_path.iterdir()) == {tmp_path / bundle.digest}
    assert read_path(folders.pop()).files == bundle.files


def test_fuzzed_uploads_are_read_or_refused(tmp_path):
    rng, outcomes = random.Random(3), set()
    samples = [
        zipped(ZIPS["macOS"] | {link("mybot/copy"): "helper.py"}),
        zipped(ZIPS["Windows"], compression=zipfile.ZIP_STORED),
        b"# coding: cp1252\n" + SAVED["Windows ANSI"],
        SAVED["UTF-16"],
    ]
    for _ in range(3000):
        data = bytearray(rng.choice(samples))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.choice([0, 1, 1, 1, 4])] = rng.choice(
                [rng.randbytes(1), b"\xff" * 4]
            )
        try:
            bundle = read_upload("upload", bytes(data))
        except BundleError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert Bundle.from_zip(bundle.to_zip()).digest == bundle.digest
            assert all(
                (tmp_path / name).resolve().is_relative_to(tmp_path) for name in bundle.files
            )
    assert outcomes == {"read", "refused"}
