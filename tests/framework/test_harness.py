"""The request loop, against a model of it, on seeded random sequences of requests."""

import random
import subprocess
from dataclasses import replace

import pytest
from msgspec import structs

from cpbench.runner.launch import launch
from cpbench.runner.protocol import Window, Workload
from cpbench.verify.cases import Case, Layout
from cpbench.verify.encrypt import encrypt
from support import built, need_target

TARGETS = ("native", "avr-atmega644", "arm-sa1110")


@pytest.fixture(scope="module")
def native(work):
    return built("aes128-ctr/ref", "native", work)


@pytest.mark.parametrize(
    "layout",
    [Layout(), Layout(in_place=True), Layout(in_shift=31, out_shift=31), Layout(at_edges=True)],
    ids=str,
)
def test_pieces_of_64_bytes_give_the_same_output_for_a_long_message(native, layout):
    chance = random.Random(1)
    key, iv, text = chance.randbytes(16), chance.randbytes(16), chance.randbytes(5003)
    job = replace(native.job, target=structs.replace(native.job.target, piece_bytes=64))
    with launch(native) as large, launch(replace(native, job=job)) as small:
        assert small.piece < len(text) <= large.piece
        whole = encrypt(large, Case("whole", key, iv, text))
        pieces = encrypt(small, Case("pieces", key, iv, text, (48, 1024), layout))
    assert pieces == whole != text
    assert len(whole) == len(text)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_requests_leaves_the_arena_as_the_model_says(native, work, target, seed):
    need_target(target)
    chance, size = random.Random(seed), 2000
    arena, expected = bytearray(chance.randbytes(size)), []
    streams = [b"", b""]  # what is left of each state's keystream
    with launch(native) as oracle, launch(built("aes128-ctr/ref", target, work)) as runner:
        runner.write(0, arena)
        seen = []
        for _ in range(150):
            at, length = chance.randrange(size - 300), chance.choice((0, 1, 16, 255, 256, 288))
            action = chance.choice(("write", "read", "key", "text", "swap", "collect"))
            if action == "write":
                arena[at : at + length] = data = chance.randbytes(length)
                runner.write(at, data)
            elif action == "read":
                expected.append(bytes(arena[at : at + length]))
                runner.read(at, length)
            elif action == "key":
                key, iv = bytes(arena[at : at + 16]), bytes(arena[at + 7 : at + 23])
                streams[0] = encrypt(oracle, Case("", key, iv, bytes(1024)))
                runner.set_key(at, 16)
                runner.set_iv(at + 7, 16)
            elif action == "text" and streams[0][length:]:
                for i in range(length):
                    arena[at + i] ^= streams[0][i]
                streams[0] = b"" if length % 16 else streams[0][length:]
                runner.process_text(at, at, length)
            else:
                seen += runner.collect()
                if action == "swap":
                    streams.reverse()
                    runner.swap_states()
        runner.read(0, size)
        assert seen + runner.collect() == [*expected, arena]


def test_a_runner_started_by_hand_says_what_it_is(native):
    done = subprocess.run([native.runner], stdin=subprocess.DEVNULL, capture_output=True)
    assert (done.returncode, b"cpbench verify" in done.stderr) == (2, True)


def test_each_call_of_the_latency_loop_encrypts_the_output_of_the_last(work):
    block = bytes(range(16))
    with launch(built("aes128-ecb/ref", "native", work)) as runner:
        runner.set_workload(0, 64, range(128, 256), 16, 0)
        runner.write(0, block)
        runner.take_turn(Workload.CHAIN, 16, 1, Window(1, 2, 1, 1))
        runner.write(32, block)
        for _ in range(3):
            runner.process_text(32, 32, 16)
        runner.read(0, 16)
        runner.read(32, 16)
        chained, expected = runner.collect()
    assert chained == expected != block


@pytest.mark.parametrize("workload", [Workload.STREAM, Workload.PACKET, Workload.MESSAGE])
def test_a_turn_repeats_its_calls_in_every_process_and_changes_its_key_on_time(native, workload):
    def last_output(seed, window):
        with launch(native) as runner:
            runner.set_workload(0, 64, range(128, 1024), 16, 16)
            runner.take_turn(workload, 16, seed, window)
            runner.read(0, 16)
            return runner.collect()[0]

    one_key, two_keys = Window(2, 3, 4, 4), Window(2, 3, 4, 2)
    outputs = [last_output(*each) for each in ((1, one_key), (2, one_key), (1, two_keys))]
    assert len(set(outputs)) == 3
    assert last_output(1, one_key) == outputs[0]
