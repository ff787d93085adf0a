from pathlib import Path

import pytest

from agent.config import load_config, with_options
from protocol import UserError
from strategies.spec import DEFAULT_STRATEGY

AW_CONF = "# AgentWare\r\nagentName=bob\r\nagentPassword=1234\r\nagentImpl=\r\nserverHost=localhost\r\n"


@pytest.fixture(autouse=True)
def no_password(monkeypatch):
    monkeypatch.delenv("TACAA_PASSWORD", raising=False)


def load(folder, text, name="tacaa.toml"):
    (folder / name).write_bytes(text.encode())
    return load_config(folder / name)


def test_defaults():
    config = load_config(None)
    assert (config.server.host, config.server.port, config.play.games) == ("127.0.0.1", 6502, 1)
    assert (config.strategy.text, config.has_strategy, config.sim.rivals) == (DEFAULT_STRATEGY, False, None)


def test_the_example_loads():
    config = load_config(Path(__file__).parents[2] / "examples/tacaa.toml")
    assert (config.server.name, config.strategy.name, config.sim.games) == ("mybot", "planner", 100)


def test_paths_are_relative_to_the_file(tmp_path):
    plugin = "from strategies import Strategy\nclass Flat(Strategy):\n    price: float = 0.4\n"
    plugin += "    def bid(self, reports): ..."
    (tmp_path / "flat.py").write_text(plugin)
    config = load(
        tmp_path, '\ufeff[strategy]\r\nname = "flat.py"\r\nprice = 0.6\r\n[sim]\r\nrules_file = "r.conf"'
    )
    assert (config.strategy.strategy.__name__, config.strategy.values) == ("Flat", {"price": 0.6})
    assert (config.sim.rules_file, config.play.record_dir) == (tmp_path / "r.conf", tmp_path / "recordings")


def test_an_agentware_file_serves_alone_or_under_a_toml_file(tmp_path):
    server = load(tmp_path, AW_CONF, "aw.conf").server
    assert (server.host, server.port, server.name) == ("localhost", 6502, "bob")
    assert server.password.get_secret_value() == "1234"
    server = load(tmp_path, '[server]\naw_conf = "aw.conf"\nname = "bob1"').server
    assert (server.host, server.name, server.password.get_secret_value()) == ("localhost", "bob1", "1234")


def test_the_environment_and_options_outrank_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TACAA_PASSWORD", "from-outside")
    config = load(tmp_path, '[server]\npassword = "inside"\nport = 1\nname = "bob"')
    server = with_options(config.server, port=2, name=None)
    assert (server.port, server.name, server.password.get_secret_value()) == (2, "bob", "from-outside")
    assert "from-outside" not in repr(config)
    with pytest.raises(UserError, match="--port: "):
        with_options(server, port=70_000)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[server]\nhots = "x"', "did you mean 'host'"),
        ("[sever]\nport = 1", "did you mean 'server'"),
        ("[sim]\nGames = 1", "did you mean 'games'"),
        ('[strategy]\nname = "constant"\nbdi = 1', "did you mean 'bid'"),
        ('[strategy]\nname = "konstant"', "did you mean 'constant'"),
        ("[strategy]\nname = 3", "text in quotes"),
        ("port = 1", "under a section heading"),
        ('[server]\nport = "high"', r"\[server\] port: "),
        ("[sim]\nrules = 2011", "rules: .* 2010"),
        ('[server]\nname = "bob # mine"', "may not hold spaces"),
        ("[server\n", "not valid TOML.*line 1"),
        ('[server]\npassword = ["hush"]', "password: input should be a valid string$"),
    ],
)
def test_mistakes_name_their_cause(tmp_path, text, words):
    with pytest.raises(UserError, match=words):
        assert load(tmp_path, text).strategy
