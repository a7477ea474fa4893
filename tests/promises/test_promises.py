"""What was written against the last release keeps working, and what it wrote still opens."""

import argparse
import json
import re
import subprocess
from importlib import import_module
from pathlib import Path

import msgspec
import pytest

from cpbench import cli
from cpbench.catalog import cipher, implementation
from cpbench.catalog.load import load_catalog
from cpbench.result.store import load
from cpbench.toml_file import tomllib
from samples import EXAMPLE_FILE, RICH_FILE
from support import ROOT

RELEASE = tomllib.loads(Path(__file__).with_name("1f13a3b.toml").read_text())
CATALOG = load_catalog()

# Without names, so that a member which moves or changes its type is an error.
PLUG_IN = """
#include "cpbench.h"
const CPBENCH_FLASH uint8_t table[1];
void set(void *, const uint8_t *, size_t), text(void *, uint8_t *, const uint8_t *, size_t);
void packet(void *, const uint8_t *, size_t, uint8_t *, const uint8_t *, size_t), end(void *);
const char *start(void *), *name(void);
const struct cpbench_stream cpbench_stream = {1, set, set, text, packet, start, end, name};
const struct cpbench_block cpbench_block = {1, set, text, set, text, start, end, name};
const struct cpbench_stream named_stream = {.state_bytes = 1, .set_key = set, .set_iv = set,
    .process = text, .packet = packet, .open = start, .close = end, .library = name};
const struct cpbench_block named_block = {.state_bytes = 1, .set_key = set, .encrypt = text,
    .set_decrypt_key = set, .decrypt = text, .open = start, .close = end, .library = name};
"""


def missing(promised, offered):
    return set(promised.split()) - set(offered)


def test_the_plug_in_header():
    command = ["gcc", "-Werror", "-fsyntax-only", f"-I{ROOT}/framework/include", "-xc", "-"]
    subprocess.run(command, input=PLUG_IN, text=True, check=True)


@pytest.mark.parametrize("table", RELEASE["keys"])
def test_the_keys_of_toml_files(table):
    shape = (vars(cipher) | vars(implementation))[table]
    assert not missing(RELEASE["keys"][table], shape.__struct_encode_fields__)


def test_the_make_targets():
    rules = re.findall(r"^([a-z][a-z -]*):", (ROOT / "Makefile").read_text(), re.M)
    assert not missing(RELEASE["make"], " ".join(rules).split())


@pytest.mark.parametrize("command", RELEASE["flags"])
def test_the_commands_and_their_flags(command):
    parser = argparse.ArgumentParser()
    import_module(f"cpbench.cli.{cli.COMMANDS[command][0]}").add_options(parser, command)
    flags = {flag: action for action in parser._actions for flag in action.option_strings}
    choices = (f"{flag}={each}" for flag, action in flags.items() for each in action.choices or ())
    assert not missing(RELEASE["flags"][command], [*flags, *choices])


def test_the_names_of_targets_ciphers_and_implementations():
    assert not missing(RELEASE["targets"], (target.name for target in CATALOG.targets))
    ciphers = {each.name: each for each in CATALOG.ciphers}
    for names, promised in RELEASE["implementations"].items():
        for name in names.split():
            offered = (
                f"{impl.name}:{variant}" if variant else impl.name
                for impl in CATALOG.providers(ciphers[name])
                for variant in impl.variants or [None]
            )
            assert not missing(promised, offered), name


@pytest.mark.parametrize("words", [("show",), ("compare", EXAMPLE_FILE)], ids=lambda w: w[0])
def test_the_columns_in_their_order(cpbench, words):
    promised = RELEASE["columns"][words[0]].split()
    heading = cpbench(*words, EXAMPLE_FILE, "--format=csv").stdout.splitlines()[0]
    assert heading.split(",")[: len(promised)] == promised
    rows = json.loads(cpbench(*words, EXAMPLE_FILE, "--format=json").stdout)
    if words[0] == "compare":
        assert not missing(RELEASE["columns"]["comparison"], rows)
        rows = rows["rows"]
    assert list(rows[0])[: len(promised)] == promised


def assert_within(old, new):
    if isinstance(old, dict):
        for key, value in old.items():
            assert_within(value, new.get(key))
    elif isinstance(old, list):
        for one, other in zip(old, new, strict=True):
            assert_within(one, other)
    else:
        assert old == new


@pytest.mark.parametrize("file", [EXAMPLE_FILE, RICH_FILE], ids=lambda file: file.name)
def test_a_result_file_opens_whole(file):
    """Never regenerate these files: they stand for those that users have."""
    assert_within(json.loads(file.read_text()), msgspec.to_builtins(load(file)))
