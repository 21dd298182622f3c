#!/usr/bin/env python3
"""The `cardgames` command, for a checkout."""

from cardgames.entry import main

if __name__ == "__main__":
    main()
