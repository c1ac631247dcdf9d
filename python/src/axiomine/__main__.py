"""Runs the bundled command line: `python -m axiomine index terms.tsv --out terms.index`."""

import os
import sys

from axiomine._runtime import get_default_command
from axiomine.errors import ProcessError

try:
    command = get_default_command()
except ProcessError as error:
    print(error, file=sys.stderr)
    sys.exit(2)
os.execv(command[0], [*command, *sys.argv[1:]])
