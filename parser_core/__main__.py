import sys

from parser_core.cli import main

raise SystemExit(main(sys.argv[1:]))
