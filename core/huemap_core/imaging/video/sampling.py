"""Choosing the frame that stands for a video: the most typical of a few key frames."""

import zlib
from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.imaging.colour import to_srgb
from huemap_core.imaging.errors import DamagedError
from huemap_core.imaging.footage import THUMBNAIL_SIDE, Footage
from huemap_core.imaging.picture import Fit, Picture
from huemap_core.imaging.preview import upright
from huemap_core.imaging.video.containers import opened
from huemap_core.imaging.video.frames import picture_of
from huemap_core.imaging.video.track import Track

if TYPE_CHECKING:
    from av import VideoFrame

# After the first frame, key frames are sought at these shares of the length, in this order.
SHARES = (0.5, 0.75, 0.25, 0.9, 0.375, 0.625)
# The search ends once it has read or decoded this much; see `Track.work` for the unit.
READ_BYTES = 14 * 10**6
WORK = 26 * 10**6
# It goes on for so many times that work, and as much reading again, while all is blank.
PATIENCE = 40

# So many frames are compared, however much work they are.
_FEWEST = 3
_SIDE = 32
# A frame is blank if nearly all its levels lie this close together. A dark one, as in a fade, may
# spread further; a light one that does is mist or a sky.
_BLANK_RANGE, _DARK_BLANK_RANGE, _DARK_LEVEL = 4, 24, 40
# In a pan no frame is much more typical than another, and the middle one overlaps with most.
_NEARLY_AS_TYPICAL = 1.25
_FADE_STEP = 1.02
_CHECKSUM_BYTES = 4096


class _Sample(NamedTuple):
    frame: "VideoFrame"
    seconds: float
    pixels: NDArray[np.float32]  # (_SIDE, _SIDE, 3), upright sRGB

    @property
    def contrast(self) -> float:
        return float(np.ptp(np.percentile(self.pixels.mean(axis=2), (1, 99))))

    @property
    def is_blank(self) -> bool:
        is_dark = self.pixels.mean() < _DARK_LEVEL
        return self.contrast < (_DARK_BLANK_RANGE if is_dark else _BLANK_RANGE)

    @property
    def thumbnail(self) -> bytes:
        blocks = self.pixels.reshape(THUMBNAIL_SIDE, -1, THUMBNAIL_SIDE, _SIDE // THUMBNAIL_SIDE, 3)
        return bytes(blocks.mean(axis=(1, 3)).round().astype(np.uint8).tobytes())


def decode(file: BinaryIO, fit: Fit) -> Picture:
    with opened(file) as video:
        track = Track(video)
        opening = _opening(track)
        track.file.limit = max(READ_BYTES, track.file.used)
        duration = track.stated_duration() or track.measured_duration()
        samples = _key_frames(track, opening, duration)
        if len(samples) < _FEWEST or all(sample.is_blank for sample in samples):
            samples += _following(track, samples, duration)
        picture = picture_of(_most_typical(samples, duration).frame, track.stream, fit)
    file.seek(track.file.length // 2)
    checksum = zlib.crc32(file.read(_CHECKSUM_BYTES) + track.file.length.to_bytes(8))
    return replace(picture, footage=Footage(duration, track.has_sound, checksum, opening.thumbnail))


def frames_at(file: BinaryIO, moments: Iterable[float], fit: Fit) -> Generator[Picture, None, None]:
    """Yield the very frame that shows at each moment, which may be far from a key frame."""
    with opened(file) as video:
        track = Track(video)
        for seconds in moments:
            track.file.limit = track.file.used + PATIENCE * READ_BYTES
            shown = None
            for frame in track.frames(track.packets_leading_to(seconds)):
                if shown is not None and track.time_of(frame) > seconds:
                    break
                shown = frame
            if shown is None:
                raise DamagedError
            yield picture_of(shown, track.stream, fit)


def _opening(track: Track) -> _Sample:
    for packet in track.packets():
        if frame := track.key_frame(packet):
            return _sample(track, frame)
        break
    # An edit list may hide the first key frame, and an interlaced one may take two packets.
    track.file.limit = track.file.used + READ_BYTES
    if frame := next(track.frames(track.packets(0)), None):
        return _sample(track, frame)
    raise DamagedError


def _key_frames(track: Track, opening: _Sample, duration: float) -> list[_Sample]:
    samples, each = [opening], track.work
    for share in SHARES:
        showing = sum(not sample.is_blank for sample in samples)
        if showing and len(samples) >= _FEWEST and track.work + each > WORK:
            break
        packets = track.packets(share * duration)
        packet = next(packets, None)
        if packet and all(track.time_of(packet) != sample.seconds for sample in samples):
            before = track.work
            if frame := track.key_frame(packet) or next(track.frames(packets), None):
                samples.append(_sample(track, frame))
            each = track.work - before
    return samples


def _following(track: Track, samples: list[_Sample], duration: float) -> list[_Sample]:
    """With few key frames, as in a short clip, decode on from the last before the middle.

    The result is the frame at which the work ran out, or else the first after a fade-in.
    """
    start = max((s.seconds for s in samples if s.seconds <= duration / 2), default=0)
    has_picture = not all(sample.is_blank for sample in samples)
    if has_picture and len(samples) > 1 and track.work > WORK / 2:
        return []
    track.file.limit += 0 if has_picture else READ_BYTES
    first: _Sample | None = None
    last: _Sample | None = None
    for frame in track.frames(track.packets(start)):
        if track.work < WORK and track.time_of(frame) < duration / 2:
            continue
        before, last = last, _sample(track, frame)
        first = first or last
        is_fading_in = last.is_blank or not before or last.contrast > _FADE_STEP * before.contrast
        if track.work > (2 if has_picture else PATIENCE) * WORK or not is_fading_in:
            break
    if not (first and last):
        return []
    # A dark scene never stops being blank, and is better shown by its middle than by its end.
    return [first, last] if last.is_blank else [last]


def _most_typical(samples: list[_Sample], duration: float) -> _Sample:
    """Of those that are about the nearest to all the others, return the one nearest the middle."""
    showing = [sample for sample in samples if not sample.is_blank]
    # A plain wall or a dark night is blank throughout, and still has a colour.
    brightest = max(sample.pixels.mean() for sample in samples)
    showing = showing or [s for s in samples if s.pixels.mean() >= brightest / 2]
    apart = [sum(np.abs(one.pixels - other.pixels).mean() for other in showing) for one in showing]
    limit = _NEARLY_AS_TYPICAL * min(apart)
    typical = (sample for sample, total in zip(showing, apart, strict=True) if total <= limit)
    return min(typical, key=lambda sample: abs(sample.seconds - duration / 2))


def _sample(track: Track, frame: "VideoFrame") -> _Sample:
    small = picture_of(frame, track.stream, lambda _: (2 * _SIDE, 2 * _SIDE))
    image = upright(to_srgb(small.image, small.profile), small.orientation).resize((_SIDE, _SIDE))
    return _Sample(frame, track.time_of(frame), np.asarray(image, np.float32))
