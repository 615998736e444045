"""Messages to frames and back: one JSON frame, then the message's `frames` as binary ones."""

import functools
import operator
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from huemap_protocol import limits, requests
from huemap_protocol.errors import ErrorCode, HuemapError
from huemap_protocol.requests import Reply, Request

VERSION = 1

Message = TypeVar("Message", bound=Struct)


class NewerClientError(HuemapError):
    """The daemon speaks an earlier version than this client."""


class _Versioned(Struct):
    version: int


class _Failure(Struct, omit_defaults=True):
    code: ErrorCode
    message: str
    unknown: list[str] = []
    suggestions: list[str] = []


class _Answer(_Versioned):
    result: Raw = Raw(b"{}")
    error: _Failure | None = None


def encode_request(request: Request[Any]) -> list[bytes]:
    bare, binary = _detach_frames(request)
    try:
        head = msgspec.json.encode({"version": VERSION, **msgspec.to_builtins(bare)})
    except UnicodeEncodeError as error:
        raise HuemapError("bad-request", f"not valid text: {error.object!r}") from error
    return _within_limits([head, *binary])


def decode_request(frames: list[bytes]) -> Request[Any]:
    head, *binary = _within_limits(frames or [b""])
    try:
        version = msgspec.json.decode(head, type=_Versioned).version
        if version != VERSION:
            raise HuemapError("version", f"the daemon speaks version {VERSION}, not {version}")
        return _attach_frames(_request_decoder().decode(head), binary)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise HuemapError("bad-request", f"malformed request: {error}") from error


def encode_reply(reply: Struct) -> list[bytes]:
    bare, binary = _detach_frames(reply)
    return [msgspec.json.encode({"version": VERSION, "result": bare}), *binary]


def encode_error(error: HuemapError) -> list[bytes]:
    message = error.message.encode(errors="backslashreplace").decode()
    failure = _Failure(error.code, message, error.unknown, error.suggestions)
    return [msgspec.json.encode({"version": VERSION, "error": failure})]


def decode_reply(frames: list[bytes], reply_type: type[Reply]) -> Reply:
    head, *binary = frames
    answer = msgspec.json.decode(head, type=_Answer)
    if answer.version < VERSION:
        raise NewerClientError("version", "the running daemon is from an older Huemap")
    if answer.error:
        raise HuemapError(*msgspec.structs.astuple(answer.error))
    return _attach_frames(msgspec.json.decode(answer.result, type=reply_type), binary)


@functools.cache
def _request_decoder() -> msgspec.json.Decoder[Request[Any]]:
    return msgspec.json.Decoder(functools.reduce(operator.or_, requests.ALL))


def _within_limits(frames: list[bytes]) -> list[bytes]:
    head, *binary = (len(frame) / limits.MEGABYTE for frame in frames)
    limits.check(head, limits.REQUEST_MEGABYTES, "MB of JSON")
    limits.check(sum(binary), limits.UPLOAD_MEGABYTES, "MB for a picture")
    return frames


def _detach_frames(message: Message) -> tuple[Message, list[bytes]]:
    if binary := getattr(message, "frames", None):
        return msgspec.structs.replace(message, frames=[]), binary
    return message, []


def _attach_frames(message: Message, binary: list[bytes]) -> Message:
    if hasattr(message, "frames"):
        return msgspec.structs.replace(message, frames=binary)
    return message
