#!/usr/bin/env python
"""The `trunfo` command, for use from a checkout."""

from league.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
