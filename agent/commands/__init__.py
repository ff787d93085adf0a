"""One module per command. Each keeps its heavy imports inside the command, so that `--help` is quick."""
