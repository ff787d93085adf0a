#!/usr/bin/env python3
"""The `tacaa` command, run from a checkout."""

from agent import main

if __name__ == "__main__":
    main()
