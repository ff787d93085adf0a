"""The strategy's own process. It takes requests from standard input and answers on standard output.

Both pipes join two processes of one program, so they carry pickles. An answer is a bundle, None, or a
fault as text.
"""

import gc
import os
import pickle
from typing import Any, BinaryIO

from agent.live.bidder import Bidder
from agent.live.warm_up import warm_up
from protocol.wire.frames import frame
from sim.workers import end_with_parent
from strategies.lookup import describe, load

_MAX_FAULT_CHARACTERS = 1000


def main() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a plugin reads or prints must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    end_with_parent()
    try:
        _serve(requests, answers)
    except EOFError, BrokenPipeError:
        os._exit(0)


def _serve(requests: BinaryIO, answers: BinaryIO) -> None:
    load(pickle.load(requests))  # first, since the SPEC's values may be of types that the plugin defines
    spec = pickle.load(requests)
    while True:
        kind, *arguments = pickle.load(requests)
        if kind == "begin":
            bidder = Bidder(spec, *arguments)
            continue
        answer: Any = None
        try:
            if kind == "bid":
                answer = bidder.bid(*arguments)
            elif kind == "warm up":
                warm_up(spec)
                gc.freeze()  # a full collection over all the libraries takes tens of milliseconds
        except BaseException as error:
            answer = describe(error)[:_MAX_FAULT_CHARACTERS]
        answers.write(frame(pickle.dumps(answer)))
        answers.flush()
