"""An IPython kernel that speaks Jupyter messages over pipes. docs/kernel.md describes it."""
