"""What is made of added folders before any code in them runs."""

import pytest

from cpbench.catalog.fingerprint import source_hash
from cpbench.catalog.job import Job
from cpbench.catalog.load import load_catalog
from cpbench.errors import UserError
from cpbench.importers.adopt import catalog_with
from cpbench.importers.declared import declared
from cpbench.importers.folders import read_folder
from cpbench.importers.tree import find, row_names
from submissions import sample, wrapped
from support import plant

CATALOG = load_catalog()
AES = next(cipher for cipher in CATALOG.ciphers if cipher.name == "aes128-estream")


def read(folder):
    (place,) = find([folder])
    return read_folder(place, "mine")


def job(folder, variant=None):
    impl = declared(read(folder), CATALOG.targets[:1], None).impl
    return Job(CATALOG.targets[0], AES, impl, variant)


def test_rows_are_named_after_their_paths_until_they_differ(tmp_path):
    for path in (
        "a/e/wu/v0",
        "a/e/ref",
        "a/ref",
        "a/my code",
        "a/x/1",
        "a/x-1",
        "b/same",
        "c/same",
    ):
        wrapped(tmp_path / path)
    plant(tmp_path / "a" / "ours")
    sample("supercop", tmp_path / "a" / ".hidden")
    (tmp_path / "a" / "loop").symlink_to(tmp_path / "a")
    places = find([tmp_path / name for name in ("a", "b/same", "c/same", "a/ours")])
    names = list(row_names(places, {"ref"}).values())
    assert len(set(names)) == len(names) == 9
    assert {"wu-v0", "a-ref", "e-ref", "x-1", "my-code", "ours", "b-same", "c-same"} < set(names)


def test_the_job_has_the_rules_of_its_interface(tmp_path):
    estream = sample("estream", tmp_path / "e1", ECRYPT_MAXVARIANT=2)
    odd = sample("estream", tmp_path / "e2", ECRYPT_BLOCKLENGTH="(5 * sizeof(u64))")
    jobs = job(estream, "1"), job(estream, "2"), job(odd), job(sample("supercop", tmp_path / "s"))
    assert [(j.call_bytes, j.one_shot, j.longest_call) for j in jobs] == [
        (16, False, 2**32 - 1),
        (48, False, 2**32 - 1),
        (80, False, 2**32 - 1),
        (16, True, None),
    ]
    assert jobs[-1].takes(16, 16)
    assert not jobs[-1].takes(32, 16)


def test_a_header_that_sets_its_variant_has_only_that_one(tmp_path):
    header = sample("estream", tmp_path / "e1", ECRYPT_MAXVARIANT=4) / "ecrypt-sync.h"
    header.write_text(f"#define ECRYPT_VARIANT 2\n{header.read_text()}")
    pinned = job(header.parent)
    assert (pinned.impl.variants, pinned.call_bytes) == ({}, 48)


def test_a_supercop_folder_stands_for_one_size_under_old_names_too(tmp_path):
    folder = wrapped(tmp_path / "w", ECRYPT_MAXKEYSIZE=256)
    assert job(folder / "e").impl.foreign.key_bits == (128, 192, 256)
    (folder / "api.h").write_text(
        "#define crypto_stream_x_ref_KEYBYTES 32\n#define crypto_stream_x_ref_NONCEBYTES 16\n"
    )
    assert job(folder).impl.foreign.key_bits == (256,)


def test_the_makefile_chooses_the_sources(tmp_path):
    folder = sample("estream", tmp_path / "e1")
    (folder / "test.c").write_text("int main() {}")
    assert [source.name for source in read(folder).sources] == ["sample.c"]

    (folder / "Makefile").write_text("name = x\nx.s: b.s a.s\n\tcat $^ > x.s\n")
    with pytest.raises(UserError, match=r"Makefile: says name = x, but there is no x\.c"):
        read(folder)
    (folder / "a.s").touch()
    (folder / "b.S").touch()
    assert [source.name for source in read(folder).sources] == ["b.S", "a.s"]

    (folder / "Makefile").unlink()
    (folder / "sample.c").write_text('#include "a.s"\n#include "b.S"\n')
    assert [source.name for source in read(folder).sources] == ["sample.c"]


@pytest.mark.parametrize(
    ("listed", "assembly", "architectures"),
    [
        ("amd64\r\nx86\r\n", "", ("x86_64", "i686")),
        ("arm\narmeabi\n", ".fpu neon\n", ("armv7l",)),
        (None, "movl 4(%esp),%eax\n", ("i686",)),
        (None, "movq %rsp,%rax\n", ()),
    ],
)
def test_where_it_is_meant_to_run(listed, assembly, architectures, tmp_path):
    folder = sample("supercop", tmp_path / "s")
    (folder / "more.s").write_text(assembly)
    if listed:
        (folder / "architectures").write_text(listed)
    assert read(folder).architectures == architectures


def test_what_only_supercop_supplies_is_named(tmp_path):
    folder = sample("supercop", tmp_path / "s")
    (folder / "more.c").write_text('#include "crypto_core_salsa20.h"\n#include <openssl/evp.h>\n')
    assert "calls crypto_core_salsa20" in read(folder).foreign.obstacles["*"]
    assert [library.link for library in read(folder).libraries] == ["crypto"]


@pytest.mark.parametrize("name", ["api.h", "e/sample.c", "e/ecrypt-sync.h", "e/keystream.h"])
def test_the_hash_covers_the_outside_files(name, tmp_path):
    folder = wrapped(tmp_path / "w")
    before = source_hash(job(folder))
    (folder / name).write_text((folder / name).read_text() + "\n")
    assert source_hash(job(folder)) != before


@pytest.mark.parametrize(
    ("macros", "cipher", "message"),
    [
        ({}, "aes128ctr", "--as aes128ctr: unknown cipher; did you mean aes128-ctr"),
        ({}, "aes256-ctr", "cannot be aes256-ctr, which takes keys of 256 bits.*keys of 128"),
        ({}, "aes128-ecb", "cannot be aes128-ecb.*no IV"),
        ({"CRYPTO_KEYBYTES": 1 << 20}, None, r"api\.h: keys and IVs must have 1 to 256"),
    ],
)
def test_a_wrong_call_is_named(macros, cipher, message, tmp_path):
    with pytest.raises(UserError, match=message):
        catalog_with([sample("supercop", tmp_path / "s", **macros)], cipher)


def test_as_needs_add():
    with pytest.raises(UserError, match="needs --add"):
        catalog_with([], "aes128-ctr")
