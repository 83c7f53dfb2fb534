"""Sees what each piece of code reads and changes as it runs. It is sent to a kernel as a probe."""
