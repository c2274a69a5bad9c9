"""Pools of register values, most of them on or next to a boundary."""

import struct
from random import Random

POOL_SIZE = 512
INTEGERS, SINGLES, DOUBLES, HALVES = range(4)
VECTOR_POOL_SIZE = 16384


def integer(random: Random) -> int:
    power = 1 << random.choice([0, 5, 6, 7, 8, 15, 16, 24, 31, 31, 32, 32, 53, 63, 63, random.randrange(64)])
    edge = random.choice([power, -power]) + random.choice([-1, 0, 0, 1])
    return random.choice([edge, edge, edge, edge % 2**32 | random.getrandbits(32) << 32, random.choice([0, -1]),
                          random.getrandbits(64), random.getrandbits(32) - 2**31, random.randrange(70)]) % 2**64


def float_bits(random: Random, exponent_bits: int, fraction_bits: int) -> int:
    top = (1 << exponent_bits) - 1
    bias = top // 2
    limits_of_other_types = [-150, -149, -127, -126, 127, 128, -1, 30, 31, 32, 62, 63, 64]
    exponent = random.choice([0, top, random.choice([1, 2, top - 1, bias // 2, bias + bias // 2]),
                              bias + random.randint(-2, 2), bias + random.randint(-2, 2),
                              bias + random.choice(limits_of_other_types),
                              bias + random.randint(-fraction_bits - 2, fraction_bits + 2), random.randrange(top)])
    bit = 1 << random.randrange(fraction_bits)
    fraction = random.choice([0, 0, 1, -1, bit, -bit, 1 << fraction_bits - 1, random.getrandbits(fraction_bits)])
    sign = random.getrandbits(1)
    return (sign << exponent_bits | min(max(exponent, 0), top)) << fraction_bits | fraction % (1 << fraction_bits)


def single(random: Random) -> int:
    box = 0xFFFFFFFF if random.random() < 0.95 else random.choice([0, 0x7FFFFFFF, 0xFFFFFFFE])
    return box << 32 | float_bits(random, 8, 23)


def double(random: Random) -> int:
    return float_bits(random, 11, 52) if random.random() < 0.97 else single(random)


def half(random: Random) -> int:
    box = 2**48 - 1 if random.random() < 0.95 else random.choice([0, 0xFFFFFFFF0000, 2**47 - 1])
    return box << 16 | float_bits(random, 5, 10)


def vector_pools(random: Random) -> bytes:
    """For each size of element, integers, small integers and floats."""
    def floats(size: int) -> int:
        return float_bits(random, *{1: (3, 4), 2: (5, 10), 4: (8, 23), 8: (11, 52)}[size])

    def integers(size: int) -> int:
        return integer(random) if random.random() < 0.7 else (1 << 8 * size - 1) - random.randrange(2)

    def small(_: int) -> int:
        return random.randrange(random.choice([4, 16, 70, 250]))

    return b"".join((make(size) % (1 << 8 * size)).to_bytes(size, "little") for size in (1, 2, 4, 8)
                    for make in (integers, small, floats) for _ in range(VECTOR_POOL_SIZE // size))


def pools(random: Random) -> bytes:
    makers = (integer, single, double, half)
    return b"".join(struct.pack("<Q", make(random)) for make in makers for _ in range(POOL_SIZE))
