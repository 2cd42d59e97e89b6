#!/usr/bin/env python3
"""Derives the library's polynomials and tables with mpmath, and writes cl/derived.cl.

Each polynomial interpolates its function at Chebyshev nodes, which is close to minimax, and has the
lowest degree that meets the tolerance.
"""

from pathlib import Path

import mpmath as mp

mp.mp.prec = 400
LOG_RATIO = (3 - 2 * mp.sqrt(2)) ** 2 * 1.001
QUADRANT = (mp.pi / 4 * 1.02) ** 2


def of_square(function):
    return lambda square: function(mp.sqrt(square))


def scaled_erfc(t):
    x = 3 * (1 + t) / (1 - t)
    return mp.erfc(x) * mp.exp(x * x) * (1 + 2 * x)


def stirling(u):
    z = 1 / u
    return (mp.loggamma(z) - (z - 0.5) * mp.log(z) + z - mp.log(2 * mp.pi) / 2) * z


# The name, what it approximates, the function, its interval, and its absolute tolerance in units of roundoff.
POLYNOMIALS = [
    ("exp_tail", "(exp(x) - 1 - x) / x^2", lambda x: (mp.expm1(x) - x) / x**2, (-0.3471, 0.3472), 1.5),
    ("log_tail", "(2 atanh(s) - 2 s - 2/3 s^3) / s^5, of x = s^2",
     of_square(lambda s: (2 * mp.atanh(s) - 2 * s - 2 * s**3 / 3) / s**5), (0, LOG_RATIO), 8),
    ("sin_tail", "(sin(r) - r) / r^3, of x = r^2", of_square(lambda r: (mp.sin(r) - r) / r**3), (0, QUADRANT), 0.5),
    ("cos_tail", "(cos(r) - 1 + r^2 / 2) / r^4, of x = r^2",
     of_square(lambda r: (mp.cos(r) - 1 + r * r / 2) / r**4), (0, QUADRANT), 0.5),
    ("asin_tail", "(asin(r) - r) / r^3, of x = r^2", of_square(lambda r: (mp.asin(r) - r) / r**3), (0, 0.25), 1.5),
    ("atan_tail", "(atan(r) - r) / r^3, of x = r^2", of_square(lambda r: (mp.atan(r) - r) / r**3), (0, 1), 0.8),
    ("erf_tail", "erf(r) / r - 1, of x = r^2", of_square(lambda r: mp.erf(r) / r - 1), (0, 1), 1),
    ("erfc_scaled", "erfc(r) exp(r^2) (1 + 2 r), of x = (r - 3) / (r + 3)", scaled_erfc, (-1, 0.81), 2),
    ("stirling_tail", "z (lgamma(z) - (z - 1/2) log(z) + z - log(2 pi) / 2), of x = 1 / z^2",
     of_square(stirling), (0, 1 / 64), 0.2),
]  # fmt: skip

# The name, the value, and how many low bits of the leading part are zero in float and in double.
CONSTANTS = [
    ("LN2", mp.log(2), 9, 12),
    ("LOG2E", 1 / mp.log(2), 0, 0),
    ("LN10", mp.log(10), 0, 0),
    ("LOG10E", 1 / mp.log(10), 0, 0),
    ("LOG10_2", mp.log10(2), 0, 0),
    ("FULL_LN2", mp.log(2), 0, 0),
    ("HALF_PI", mp.pi / 2, 0, 0),
    ("TWO_THIRDS", mp.mpf(2) / 3, 0, 0),
    ("HALF_LOG_2PI", mp.log(2 * mp.pi) / 2, 0, 0),
]


def rounded(value, bits, rounding="n"):
    return mp.mpf(mp.libmp.mpf_pos(value._mpf_, bits, rounding))


def literal(value, bits):
    digits, exponent = float(rounded(value, bits)).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'f' if bits == 24 else ''}"


def horner(function, interval, tolerance, bits):
    for terms in range(2, 40):
        coefficients, error = mp.chebyfit(lambda x: function(x + mp.mpf(2) ** -80), interval, terms, error=True)
        if error < tolerance * mp.mpf(2) ** -bits:
            first, *rest = [literal(coefficient, bits) for coefficient in coefficients]
            return [f"    T p = {first};", *(f"    p = mad(p, x, {coefficient});" for coefficient in rest)]
    raise ValueError("no polynomial meets the tolerance")


def polynomial(name, meaning, function, interval, tolerance):
    double, single = (horner(function, interval, tolerance, bits) for bits in (53, 24))
    return [f"// {meaning}", f"static T {name}(T x) {{", "#if DOUBLE", *double, "#else", *single, "#endif", "    return p;", "}"]


def parts(value, bits, zeros):
    """The leading part is rounded down, so that an infinite factor meets no opposite signs."""
    high = rounded(value, bits - zeros, "d")
    return [literal(part, bits) for part in (high, value - high)]


def constant(name, value, float_zeros, double_zeros):
    single, double = ", ".join(parts(value, 24, float_zeros)), ", ".join(parts(value, 53, double_zeros))
    return [f"#define {name} PICK((Pair)({single}), (Pair)({double}))"]


def half_pi_in_three():
    def three(bits):
        first = rounded(mp.pi / 2, bits)
        second = rounded(mp.pi / 2 - first, bits)
        return ", ".join(literal(part, bits) for part in (first, second, mp.pi / 2 - first - second))

    return [f"#define HALF_PI_PARTS PICK((float3)({three(24)}), \\", f"    (double3)({three(53)}))"]


def two_over_pi():
    with mp.workprec(1400):
        bits = int(mp.floor(2 / mp.pi * mp.mpf(2) ** (32 * 38)))
    words = [f"0x{bits >> 32 * index & 0xFFFFFFFF:08x}," for index in reversed(range(40))]
    rows = ["    " + " ".join(words[start : start + 8]) for start in range(0, 40, 8)]
    return ["// 64 zeros, and then the bits of 2 / pi.", "static constant uint two_over_pi[40] = {", *rows, "};"]


paragraphs = [["// Written by derive.py. A constant is a pair of a leading part and the rest."]]
paragraphs += [constant(*row) for row in CONSTANTS] + [half_pi_in_three(), two_over_pi()]
paragraphs += [polynomial(*row) for row in POLYNOMIALS]
(Path(__file__).parent / "cl" / "derived.cl").write_text("\n\n".join(map("\n".join, paragraphs)) + "\n")
