"""Videos, through PyAV: a video is a photo with a length, and its picture is one of its frames.
FFmpeg gets an open file and the name of one container, so it never opens anything itself."""

from huemap_core.imaging.video.containers import CONTAINERS, VideoFormat, opened
from huemap_core.imaging.video.sampling import decode, frames_at

__all__ = ["CONTAINERS", "VideoFormat", "decode", "frames_at", "opened"]
