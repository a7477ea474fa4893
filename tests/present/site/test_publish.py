"""Replacing a site loses nothing."""

import signal
from pathlib import Path

import pytest

from cpbench.errors import UserError
from cpbench.present.site.publish import MANIFEST, STAGE, replacing
from sites import contents


def publish(folder, files, error=None):
    with replacing(folder) as stage:
        for name, data in files.items():
            (stage / name).parent.mkdir(exist_ok=True)
            (stage / name).write_bytes(data)
        if error:
            raise error


def without_manifest(folder):
    return {name: data for name, data in contents(folder).items() if name != MANIFEST}


def test_stale_pages_go_and_other_peoples_files_stay(folder):
    publish(folder, {"index.html": b"1", "data/old.csv": b"1", "charts/old.svg": b"1"})
    theirs = {"CNAME": b"x", "data/mine.csv": b"x"}
    for name, data in theirs.items():
        (folder / name).write_bytes(data)
    publish(folder, {"index.html": b"2"})
    assert without_manifest(folder) == theirs | {"index.html": b"2"}
    assert not (folder / "charts").exists()


@pytest.mark.parametrize("error", [OSError("disk full"), KeyboardInterrupt()])
def test_a_failed_build_changes_nothing(folder, error):
    with pytest.raises(type(error)):
        publish(folder, {"index.html": b"1"}, error)
    assert not folder.exists()

    publish(folder, {"index.html": b"1", "data/a.csv": b"1"})
    before = contents(folder)
    with pytest.raises(type(error)):
        publish(folder, {"index.html": b"2"}, error)
    assert contents(folder) == before


def test_ctrl_c_waits_for_the_swap(folder, monkeypatch):
    publish(folder, {"index.html": b"1", "old.html": b"1"})
    move = Path.replace

    def interrupted(source, goal):
        signal.raise_signal(signal.SIGINT)
        return move(source, goal)

    monkeypatch.setattr(Path, "replace", interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            publish(folder, {"index.html": b"2", "new.html": b"2"})
    finally:
        signal.signal(signal.SIGINT, handler)
    assert without_manifest(folder) == {"index.html": b"2", "new.html": b"2"}


@pytest.mark.parametrize("name", ["index.html", "data", "data/a.csv", "index.html/x", MANIFEST])
def test_a_file_in_the_way_is_named_and_kept(folder, name):
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_bytes(b"mine")
    with pytest.raises(UserError, match=f"{name.removesuffix('/x')} is in the way"):
        publish(folder, {"index.html": b"1", "data/a.csv": b"1"})
    assert contents(folder) == {name: b"mine"}


def test_a_file_is_no_place_for_a_site(folder):
    folder.write_text("mine")
    with pytest.raises(UserError, match="is not a folder"):
        publish(folder, {})


def test_an_edited_list_reaches_nothing_outside_the_folder(folder, tmp_path):
    publish(folder, {"index.html": b"1"})
    outside = tmp_path / "outside.txt"
    outside.write_text("mine")
    with (folder / MANIFEST).open("a") as manifest:
        manifest.write(f"../outside.txt\n{outside}\n\n")
    publish(folder, {"index.html": b"2"})

    (folder / "link").symlink_to(tmp_path)
    with (folder / MANIFEST).open("a") as manifest:
        manifest.write("link/outside.txt\n")
    with pytest.raises(UserError, match="link is in the way"):
        publish(folder, {"index.html": b"3"})
    assert outside.read_text() == "mine"


def test_what_a_killed_build_left_is_cleared(folder):
    (folder / STAGE).mkdir(parents=True)
    (folder / STAGE / "half.html").write_text("half")
    publish(folder, {"index.html": b"1"})
    assert without_manifest(folder) == {"index.html": b"1"}
