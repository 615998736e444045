"""Small videos and drawings, made on the spot."""

import os
from fractions import Fraction

import av
import numpy as np

os.environ["SVT_LOG"] = "0"

RATE = 10
_MUXERS = {"mts": "mpegts", "m2ts": "mpegts", "mkv": "matroska", "m4v": "ipod", "m4a": "ipod"}
_QUICKEST = {
    "libx264": {"preset": "veryfast", "sc_threshold": "0"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none:pools=none"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8"},
    "libsvtav1": {"preset": "12", "svtav1-params": "lp=1"},
    "mpeg4": {"qmax": "4"},
    "mjpeg": {"qmax": "4"},
}


def pan(picture, count, size=(320, 240), part=0.8):
    """Frames of a camera that moves from one corner of the picture to the other."""
    width = part * min(picture.width, picture.height * size[0] / size[1])
    height = width * size[1] / size[0]
    for share in np.linspace(0, 0.999, count):
        left, top = share * (picture.width - width), share * (picture.height - height)
        yield picture.resize(size, box=(left, top, left + width, top + height))


def film(
    frames,
    path,
    codec="libx264",
    *,
    rate=RATE,
    key_every=RATE,
    sound=False,
    turn=None,
    tags=None,
    muxing=None,
    options=None,
    matrix=None,
    **settings,
):
    """Encode the frames, and return the path as matches give it. `settings` are the encoder's."""
    path.parent.mkdir(parents=True, exist_ok=True)
    suffix = path.suffix[1:].lower()
    muxing = {"mpegts_m2ts_mode": "1", **(muxing or {})} if suffix == "mts" else muxing
    with av.open(str(path), "w", _MUXERS.get(suffix, suffix), container_options=muxing) as out:
        out.metadata.update(tags or {})
        stream = out.add_stream(codec, rate, {**_QUICKEST.get(codec, {}), **(options or {})})
        voice = out.add_stream("aac", 8000, layout="mono") if sound else None
        if turn:
            stream.set_display_rotation(*turn)
        settings = {"pix_fmt": "yuvj420p" if codec == "mjpeg" else "yuv420p", **settings}
        for count, picture in enumerate(frames, 1):
            if count == 1:
                settings |= {"width": picture.width, "height": picture.height}
                for name, value in {**settings, "gop_size": key_every, "thread_count": 1}.items():
                    setattr(stream.cctx, name, value)
            frame = av.VideoFrame.from_image(picture).reformat(
                format=settings["pix_fmt"],
                dst_colorspace=matrix,
                dst_color_range=1 + (codec == "mjpeg"),
            )
            frame.pts, frame.time_base = count - 1, Fraction(1, rate)
            out.mux(stream.encode(frame))
        out.mux(stream.encode())
        if voice:
            _add_silence(out, voice, count / rate)
    return str(path)


def song(path):
    with av.open(str(path), "w", "mp4") as out:
        _add_silence(out, out.add_stream("aac", 8000, layout="mono"), 1)


def repeated(source, path, times, padding=0, muxing=None):
    """Write an H.264 clip over and over. Filler after each frame stands for a high bit rate."""
    filler = (padding + 2).to_bytes(4) + b"\x0c" + b"\xff" * padding + b"\x80" if padding else b""
    muxer = _MUXERS.get(path.suffix[1:], path.suffix[1:])
    with av.open(source) as clip, av.open(str(path), "w", muxer, container_options=muxing) as out:
        track = clip.streams.video[0]
        stream = out.add_stream_from_template(track, opaque=True)
        packets = [packet for packet in clip.demux(track) if packet.size]
        for time in range(times):
            for old in packets:
                new, shift = av.Packet(bytes(old) + filler), time * track.duration
                new.pts, new.dts, new.duration = old.pts + shift, old.dts + shift, old.duration
                new.time_base, new.is_keyframe, new.stream = old.time_base, old.is_keyframe, stream
                out.mux(new)


def drawing(body, attributes='viewBox="0 0 40 20"'):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {names} {attributes}>{body}</svg>"


def _add_silence(out, stream, seconds):
    samples = np.zeros((1, int(8000 * seconds)), np.float32)
    frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
    frame.sample_rate, frame.pts = 8000, 0
    out.mux([*stream.encode(frame), *stream.encode()])
