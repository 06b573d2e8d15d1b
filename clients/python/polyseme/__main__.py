"""Run the command line, for `python -m polyseme`."""

import sys

from polyseme.cli.main import main

sys.exit(main())
