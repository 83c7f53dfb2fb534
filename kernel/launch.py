"""The script that the host runs. As a script, it keeps the notebook's folder off `sys.path` while the kernel starts."""

import gc
import os
import sys

# Nearly all that a start allocates lasts, so collecting meanwhile only costs time. `main` turns it on again.
gc.disable()

if __name__ == "__main__":
    # Python leaves the script's folder off the path where PYTHONSAFEPATH is set.
    sys.path.insert(0, os.path.dirname(__file__))

    from notebench_kernel.main import main

    main()
