"""An IPython kernel that speaks Jupyter messages over pipes. docs/internals/kernels.md describes it."""
