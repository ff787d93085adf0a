"""The live agent.

A `Session` joins games over a `Link`, which keeps a `Connection` logged in. Each `LiveGame` answers the days
in time, asking a `StrategyProcess`, which runs `worker` so that no strategy can hold up the reactor.
"""
