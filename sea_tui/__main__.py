"""`python -m sea_tui` is the `sea` command."""

import sys

from sea_tui.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
