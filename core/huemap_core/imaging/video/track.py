"""A video's track of frames: going to a moment in it, and decoding from there."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile
from typing import TYPE_CHECKING

from huemap_core.imaging.errors import UnreadableError, check_pixels
from huemap_core.imaging.video.containers import OpenVideo

if TYPE_CHECKING:
    from av import Packet, VideoFrame, VideoStream

MAX_MEGAPIXELS = 140  # 16K

_ENCRYPTED = "the video is encrypted"
# Decoding takes about as long for a byte of a packet as for so many pixels.
_PIXELS_A_BYTE = 20
# A transport stream has no index, so a seek lands between key frames. This is a camera's gap.
_KEY_FRAME_SECONDS = 1.0


class Track:
    """This is the main video stream of an open container. Times count from its first frame."""

    def __init__(self, video: OpenVideo) -> None:
        from av.stream import Discard, Disposition

        self._container, self.file = video
        streams = self._container.streams
        # A song's cover is a stream too.
        moving = [s for s in streams.video if not s.disposition & Disposition.attached_pic]
        if not moving:
            has = "has sound, but" if streams.audio else "has"
            raise UnreadableError(f"it {has} no picture")
        self.has_sound = bool(streams.audio)
        self.stream = max(moving, key=lambda s: bool(s.disposition & Disposition.default))
        if "enc_key_id" in self.stream.metadata:
            raise UnreadableError(_ENCRYPTED)
        if self.stream.cctx is None:
            raise UnreadableError("its video codec is not supported")
        self._decoder = self.stream.cctx
        check_pixels((self._decoder.width, self._decoder.height), MAX_MEGAPIXELS)
        self._decoder.thread_count = 1  # there is a worker a core
        self._decoder.options = {"max_pixels": str(MAX_MEGAPIXELS * 10**6)}
        for other in streams:
            if other is not self.stream:
                other.discard = Discard.all
        # This estimates the decoding done so far, in pixels. Unlike a clock, it is repeatable.
        self.work = 0

    def time_of(self, item: "Packet[VideoStream] | VideoFrame") -> float:
        stamp = item.dts if item.pts is None else item.pts
        return float(((stamp or 0) - (self.stream.start_time or 0)) * self.stream.time_base)

    def stated_duration(self) -> float | None:
        if self._container.duration_estimation_method == "bitrate":
            return None
        if self.stream.duration:
            return float(self.stream.duration * self.stream.time_base)
        return self._container.duration / 1e6 if self._container.duration else None

    def measured_duration(self) -> float:
        """A recorder that streams states no length. What cannot be read goes by the rate so far."""
        end, reached = 0.0, self.file.length
        for packet in self.packets(0):
            lasts = float((packet.duration or 0) * self.stream.time_base)
            end, reached = max(end, self.time_of(packet) + lasts), (packet.pos or 0) + packet.size
        return end * self.file.length / reached if self.file.used >= self.file.limit else end

    def packets(self, seconds: float | None = None) -> Iterator["Packet[VideoStream]"]:
        """Yield the packets from a key frame at about that time, for as long as they can be read.

        With no time, this goes on from where the container stands.
        """
        import av

        with suppress(av.FFmpegError):
            if seconds is not None:
                self._seek(seconds)
            packets = (packet for packet in self._container.demux(self.stream) if packet.size)
            for packet in dropwhile(lambda packet: not packet.is_keyframe, packets):
                if packet.has_sidedata("encryption_info"):
                    raise UnreadableError(_ENCRYPTED)
                yield packet

    def packets_leading_to(self, seconds: float) -> Iterator["Packet[VideoStream]"]:
        """Yield the packets from a key frame no later than that. A seek may land past it."""
        earlier = 0.0
        while earlier < seconds:
            first = next(packets := self.packets(seconds - earlier), None)
            if first and self.time_of(first) <= seconds:
                return chain([first], packets)
            earlier = 2 * (earlier + _KEY_FRAME_SECONDS)
        return self.packets(0)

    def key_frame(self, packet: "Packet[VideoStream]") -> "VideoFrame | None":
        """Decode one packet alone, without waiting for the frames that may be shown before it."""
        return next(self.frames(iter([packet])), None)

    def frames(self, packets: Iterator["Packet[VideoStream]"]) -> Iterator["VideoFrame"]:
        """Decode packets that start at a key frame. A damaged one is passed over."""
        import av

        self._decoder.flush_buffers()
        for packet in packets:
            self.work += self._decoder.width * self._decoder.height + _PIXELS_A_BYTE * packet.size
            with suppress(av.FFmpegError):
                yield from self._decoder.decode(packet)
        with suppress(av.FFmpegError):
            yield from self._decoder.decode(None)

    def _seek(self, seconds: float) -> None:
        if self._container.format.name == "mpegts":
            seconds -= _KEY_FRAME_SECONDS
        offset = (self.stream.start_time or 0) + int(seconds / float(self.stream.time_base))
        self._container.seek(offset, stream=self.stream)
