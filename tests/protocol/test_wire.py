import json
import os

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from huemap_protocol import HuemapError, limits, path_of, requests, uri_of, wire

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@st.composite
def near_requests(draw):
    kind = draw(st.sampled_from(requests.ALL))
    fields = dict.fromkeys(kind.__struct_fields__, json_values)
    body = draw(st.fixed_dictionaries({}, optional=fields))
    return json.dumps({"version": 1, "type": kind.__struct_config__.tag, **body}).encode()


@given(st.binary() | near_requests() | st.just(b'{"version":1,"x":' + b"[" * 100_000))
def test_any_frame_is_a_request_or_a_named_error(frame):
    try:
        request = wire.decode_request([frame])
    except HuemapError as error:
        assert msgspec.json.decode(wire.encode_error(error)[0])["error"]["message"]
    else:
        assert wire.decode_request(wire.encode_request(request)) == request


@given(st.binary().filter(lambda name: b"\0" not in name))
def test_every_name_survives_a_uri(name):
    uri = uri_of(b"/" + name)
    assert uri.isascii() and os.fsencode(path_of(uri)) == b"/" + name


@pytest.mark.parametrize("uri", ["/plain", "file://host/a", "file:///a%00b", "http://a/b"])
def test_only_local_file_uris_are_paths(uri):
    with pytest.raises(HuemapError):
        path_of(uri)


def test_a_request_past_the_limit_is_refused_by_name():
    with pytest.raises(HuemapError, match="4 MB"):
        wire.decode_request([b" " * (limits.REQUEST_MEGABYTES * limits.MEGABYTE + 1)])
