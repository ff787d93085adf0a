import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.wire.errors import Garbled, Oversized, TooDeep, Truncated
from protocol.wire.frames import GREETING, MAX_FRAME_BYTES, FrameReader, frame
from protocol.wire.node_reader import NodeReader
from protocol.wire.node_writer import NodeWriter
from protocol.wire.nodes import Node, decode_text, encode_text

names = st.sampled_from(["a", "b", "", "é\0", "😀"])
values = (
    st.integers(-(2**63), 2**63 - 1)
    | st.floats()
    | st.text(max_size=5)
    | st.lists(st.integers(-(2**31), 2**31 - 1), max_size=3).map(tuple)
)
attributes = st.dictionaries(names, values, max_size=3)
trees = st.recursive(
    st.builds(Node, names, attributes, st.just(())),
    lambda inner: st.builds(Node, names, attributes, st.lists(inner, min_size=1, max_size=3)),
    max_leaves=5,
)
X = b"A\0\0\0\1x"  # alias 0


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.lists(trees, max_size=2), max_size=3))
def test_round_trip_across_frames(payloads):
    writer, reader = NodeWriter(), NodeReader()
    assert repr([reader.read(writer.write(nodes)) for nodes in payloads]) == repr(payloads)


def test_text_is_javas_utf8():
    assert encode_text("\0é😀") == bytes.fromhex("c080 c3a9 eda0bd edb880")
    with pytest.raises(Garbled):
        decode_text("😀".encode())


def test_forms_that_only_others_write():
    single = b"N\1\0\0f\0\0" + struct.pack(">f", 1.5)
    row_after_alias = b"A\0\1\0\1y" + b"T" + struct.pack(">f", 2.5)
    constant, empty_branch = b"N\1\0\0S\0\0\0\1", b"n\0\0\1\n"
    assert NodeReader().read(X + single + row_after_alias + constant + empty_branch) == [
        Node("x", {"x": 1.5}),
        Node("x", {"x": 2.5}),
        Node("x", {"x": "y"}),
        Node("y", {}, []),
    ]


def test_an_alias_can_be_redefined():
    assert NodeReader().read(X + b"N\0\0\0A\0\0\0\1yN\0\0\0") == [Node("x"), Node("y")]


def test_skipped_nodes():
    payload = NodeWriter().write(
        [Node("transaction", {"amount": 1.0}), Node("kept"), Node("transaction", {"n": 1})]
    )
    assert NodeReader(skip={"transaction"}).read(payload) == [Node("kept")]
    with pytest.raises(Truncated):
        NodeReader(skip={"transaction"}).read(payload[:-1])


@pytest.mark.parametrize(
    ("payload", "error"),
    [
        (b"n\0\0\0", Truncated),
        (b"N\2\0\0i\0\0", Truncated),
        (b"N\1\0\0s\0\0\0\5ab", Truncated),
        (b"N\1\0\0I\0\0\xff\xff", Truncated),
        (b"?", Garbled),
        (b"\n", Garbled),
        (b"T", Garbled),
        (b"N\0\0\7", Garbled),
        (b"N\1\0\0z\0\0", Garbled),
        (b"N\1\0\0s\0\0\0\1\x80", Garbled),
        (b"n\0\0\0" * 100_000, TooDeep),
        (b"N\0\0\0" + b"T" * 2_000_000, Oversized),
        ((b"N\xff\0\0" + b"S\0\0" * 255 + b"\0\0" * 255) * 100, Oversized),
        (b"".join(b"A\1" + bytes([n]) + b"\xff\xff" + b"x" * 65535 for n in range(17)), Oversized),
    ],
    ids=lambda value: value[:12].hex() if isinstance(value, bytes) else value.__name__,
)
def test_a_bad_payload_gets_a_typed_error_and_spoils_no_other(payload, error):
    reader = NodeReader()
    with pytest.raises(error):
        reader.read(X + payload)
    assert reader.read(b"N\0\0\0") == [Node("x")]


def test_a_failed_write_loses_no_alias():
    writer = NodeWriter()
    with pytest.raises(Oversized):
        writer.write([Node("first"), Node("second", {"text": "x" * 70_000})])
    assert NodeReader().read(writer.write([Node("first")])) == [Node("first")]


def test_frames():
    reader = FrameReader(greeting=True)
    assert list(reader.feed(GREETING + frame(b"ab") + frame(b"") + frame(b"cd")[:5])) == [b"ab", b""]
    with pytest.raises(Truncated):
        reader.close()
    payloads = reader.feed(b"d" + (MAX_FRAME_BYTES + 1).to_bytes(4))
    assert next(payloads) == b"cd"
    with pytest.raises(Oversized):
        next(payloads)
    with pytest.raises(Garbled):
        list(FrameReader(greeting=True).feed(b"GE"))
