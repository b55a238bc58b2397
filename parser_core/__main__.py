import sys
from pathlib import Path

if not __package__:  # Run by path, so that a child process uses the same copy of the code as its parent.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from parser_core.cli import main

raise SystemExit(main(sys.argv[1:]))
