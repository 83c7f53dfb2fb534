"""The script that the host runs for an installed kernelspec. See `launch.py` for why it is a script."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(__file__))

    from notebench_bridge.main import main

    main()
