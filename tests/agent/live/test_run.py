import subprocess
import sys

HOST_PROGRAM = """
from twisted.internet import task
from agent.config import ServerConfig
from agent.live.run import play_in_reactor
from strategies import Spec

async def main(reactor):
    [game] = await play_in_reactor(reactor, ServerConfig(port={}), Spec.parse("constant:bid=0.7"))
    print(game.totals["profit"])

task.react(main)
"""


def test_a_host_program_can_play_in_its_own_reactor(stage):
    command = [sys.executable, "-c", HOST_PROGRAM.format(stage.port)]
    stage.agent = subprocess.Popen(
        command, cwd=stage.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    peer = stage.accept().admit()
    peer.send(*peer.setup())
    assert peer.day(0).bids.tolist() == [0.7] * 16
    peer.finish()
    stage.ended()
    assert (stage.out, stage.err, list(stage.folder.iterdir())) == ("45312.0\n", "", [])
