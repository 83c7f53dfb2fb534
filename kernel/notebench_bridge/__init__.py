"""Runs any Jupyter kernel through jupyter_client, and speaks the sidecar's protocol to the host."""
