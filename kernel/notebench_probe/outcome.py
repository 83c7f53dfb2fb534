"""What IPython remembers of a cell whose messages were lost on their way."""

from typing import Any

from IPython.core.getipython import get_ipython


def outcome(code: str, count: int) -> dict[str, Any]:
    """`last` is the latest execution count. The rest is there if `code` ran as `count`, and IPython keeps outputs."""
    shell: Any = get_ipython()
    history = shell.history_manager
    known: dict[str, Any] = {"last": shell.execution_count - 1}
    sources = history.input_hist_raw[count : count + 1]
    if [source.strip() for source in sources] != [code.strip()] or not hasattr(history, "exceptions"):
        return known
    outputs = history.outputs.get(count, [])
    known["streams"] = {
        name: "".join("".join(output.bundle["stream"]) for output in outputs if output.output_type == kind)
        for name, kind in (("stdout", "out_stream"), ("stderr", "err_stream"))
    }
    known["error"] = history.exceptions.get(count)
    known["result"] = history.output_hist_reprs.get(count)
    return known
