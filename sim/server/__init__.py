"""A server for any TAC/AA agent, on the simulator's engine.

`connection` guards a socket and `session` answers on it. `lobby` keeps the remote agents, `series` deals
them into games, and `game` plays one with `remote` and `local` entrants. `hosting` runs it all.
"""
