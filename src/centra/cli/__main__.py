"""`python -m centra.cli`."""

import sys

from centra.cli import main

sys.exit(main())
