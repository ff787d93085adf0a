"""The official wire format, without I/O. Each layer builds on the one before it.

`frames` cuts bytes into payloads; `node_reader` and `node_writer` turn payloads into trees and back;
`contents`, `entries` and `messages` give the trees types; `setup`, `daily` and `bids` convert those to and
from the records that strategies use.
"""
