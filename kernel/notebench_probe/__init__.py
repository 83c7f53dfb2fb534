"""Code that the host sends to any Python kernel, to ask about it without leaving a trace."""
