"""Exponential and logarithm over lanes. The C library's take one number at a time."""

import math

from engine.jit import inlined
from engine.lanes import Lanes, floor_log2, multiply_add, power_of_two, where

# ln 2 in two parts, so that k * _LN2_HIGH is exact.
_LN2_HIGH = 0.693145751953125
_LN2_LOW = 1.4286068203094173e-06
_LARGEST_EXPONENT = 700.0
_ROUNDER = 1.5 * 2**52  # a sum this large has no room for a fraction
# Padé's approximation: e^r is p(r) / p(-r), and these are the coefficients of p.
_PADE = tuple(math.comb(5, n) / math.perm(10, n) for n in range(6))
_ATANH_SERIES = tuple(1 / (2 * n + 1) for n in range(12))


@inlined
def maximum(a: Lanes, b: Lanes | float) -> Lanes:
    """Keeps a NaN in `a`, so that divergence is never hidden."""
    return where(a < b, b, a)


@inlined
def _polynomial(x: Lanes, c: tuple[float, ...]) -> Lanes:
    """Twelve terms by Estrin's scheme, whose three parts do not wait for each other."""
    x2 = x * x
    x4 = x2 * x2
    low = multiply_add(x2, multiply_add(x, c[3], c[2]), multiply_add(x, c[1], c[0]))
    middle = multiply_add(x2, multiply_add(x, c[7], c[6]), multiply_add(x, c[5], c[4]))
    high = multiply_add(x2, multiply_add(x, c[11], c[10]), multiply_add(x, c[9], c[8]))
    return multiply_add(x4, multiply_add(x4, high, middle), low)


@inlined
def exp_parts(x: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """(scale, even, odd), where e^x = scale * (even + odd) / (even - odd), for x up to 700.

    A formula that divides anyway can take the parts, and still divide only once.
    """
    x = maximum(x, -_LARGEST_EXPONENT)
    k = multiply_add(x, 1 / math.log(2), _ROUNDER) - _ROUNDER
    scale = power_of_two(k)
    r = multiply_add(k, -_LN2_LOW, multiply_add(k, -_LN2_HIGH, x))  # e^x = 2^k * e^r, r small
    r2, c = r * r, _PADE
    even = multiply_add(r2, multiply_add(r2, c[4], c[2]), c[0])
    odd = r * multiply_add(r2, multiply_add(r2, c[5], c[3]), c[1])
    return scale, even, odd


@inlined
def exp(x: Lanes) -> Lanes:
    scale, even, odd = exp_parts(x)
    return scale * (even + odd) / (even - odd)


@inlined
def log1p(x: Lanes) -> Lanes:
    """ln(1 + x), for x from 0 up."""
    k = floor_log2((1.0 + x) * math.sqrt(2))
    scale = power_of_two(k)
    s = (x + (1.0 - scale)) / (x + (1.0 + scale))  # 1 + x = 2^k * (1 + s) / (1 - s)
    return multiply_add(k, math.log(2), 2.0 * s * _polynomial(s * s, _ATANH_SERIES))
