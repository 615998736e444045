"""ICC profiles for colour spaces that a file only names, so that one engine converts them all."""

import struct
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]
_Primaries = tuple[tuple[float, float], ...]  # CIE xy of red, green and blue

_ADOBE_RGB = ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06))
_ADOBE_GAMMA = 563 / 256
_BT709 = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_BT2020 = ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046))
_P3 = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))

# The code points of ITU-T H.273. Others are close enough to sRGB that viewers take them for it.
_WIDE_PRIMARIES = {9: _BT2020, 11: _P3, 12: _P3}
_LINEAR, _PQ, _HLG = 8, 16, 18

_D65 = np.array([0.95046, 1.0, 1.08906])
_D50 = np.array([0.9642, 1.0, 0.8249])
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
_SIGNAL = np.linspace(0.0, 1.0, 1024)
_PQ_WHITE = 203 / 10_000  # diffuse white in ITU-R BT.2408, as a share of the peak
_HLG_WHITE = 0.265
_KNEE = 0.75
_HEADER_BYTES = 128


@cache
def adobe_rgb_profile() -> bytes:
    return _matrix_profile(_ADOBE_RGB, _SIGNAL**_ADOBE_GAMMA)


@lru_cache(maxsize=16)
def coded_profile(primaries: int, transfer: int) -> bytes | None:
    """The profile for HEIF's and AVIF's `nclx` and PNG's `cICP`; None for sRGB."""
    if primaries not in _WIDE_PRIMARIES and transfer not in (_LINEAR, _PQ, _HLG):
        return None
    return _matrix_profile(_WIDE_PRIMARIES.get(primaries, _BT709), _light(transfer))


def _light(transfer: int) -> _Floats:
    """The linear light of each `_SIGNAL`, where 1 is white. PQ and HLG are as in BT.2100."""
    v = _SIGNAL
    if transfer == _LINEAR:
        return v
    if transfer == _PQ:
        p = v ** (1 / 78.84375)
        light = (np.maximum(p - 0.8359375, 0) / (18.8515625 - 18.6875 * p)) ** (16384 / 2610)
        return _rolled_off(light / _PQ_WHITE)
    if transfer == _HLG:
        bright = (np.exp((v - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return _rolled_off(np.where(v <= 0.5, v * v / 3, bright) / _HLG_WHITE)
    return np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4)


def _rolled_off(light: _Floats) -> _Floats:
    """Fit highlights that are brighter than white in between the knee and white."""
    return np.minimum(light, _KNEE) + (1 - _KNEE) * np.tanh(
        np.maximum(light - _KNEE, 0) / (1 - _KNEE)
    )


def _matrix_profile(primaries: _Primaries, light: _Floats) -> bytes:
    """An ICC version 2 display profile: one tone curve, and three colourants adapted to D50."""
    xyz = np.array([(x, y, 1 - x - y) for x, y in primaries]).T
    adaptation = np.linalg.solve(
        _BRADFORD, np.diag((_BRADFORD @ _D50) / (_BRADFORD @ _D65)) @ _BRADFORD
    )
    colourants = (adaptation @ (xyz * np.linalg.solve(xyz, _D65))).T
    curve = struct.pack(">4s4xI", b"curv", len(light))
    curve += np.rint(light * 0xFFFF).astype(">u2").tobytes()
    tags = {b"wtpt": _xyz_tag(_D50)}
    for channel, colourant in zip((b"r", b"g", b"b"), colourants, strict=True):
        tags |= {channel + b"XYZ": _xyz_tag(colourant), channel + b"TRC": curve}

    table, offset = struct.pack(">I", len(tags)), _HEADER_BYTES + 4 + 12 * len(tags)
    for name, data in tags.items():
        table += struct.pack(">4sII", name, offset, len(data))
        offset += len(data)
    header = struct.pack(">I4xB3x12s12x4s28x", offset, 2, b"mntrRGB XYZ ", b"acsp")
    header += _xyz_tag(_D50)[8:]
    return header.ljust(_HEADER_BYTES, b"\0") + table + b"".join(tags.values())


def _xyz_tag(xyz: _Floats) -> bytes:
    return b"XYZ \0\0\0\0" + np.rint(xyz * 0x10000).astype(">i4").tobytes()
