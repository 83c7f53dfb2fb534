"""Turns IPython's results and displays into messages."""

from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher

from .framing import Json
from .history import forget_result


def publish(shell: Any, kind: str, content: Json) -> None:
    outlet = shell.kernel.outlet
    outlet.flush_replacements()
    if not outlet.forked:
        outlet.send(kind, content)
    elif text := content.get("data", {}).get("text/plain") or "\n".join(content.get("traceback", ())):
        print(text, file=outlet.stderr if kind == "error" else outlet.stdout)


def show_help(shell: Any, data: Json | str, start: int = 0, screen_lines: int = 0) -> None:
    """Takes the place of the pager. The mark tells `verify` that other programs do not save this output."""
    if isinstance(data, str):
        data = {"text/plain": "\n".join(data.splitlines()[start:]) if start else data}
    shell.display_pub.publish(data, transient={"paged": True})


class Publisher(DisplayPublisher):
    """Behind `display()` and `clear_output()`."""

    def publish(  # type: ignore[override]
        self,
        data: Json,
        metadata: Json | None = None,
        *,
        transient: Json | None = None,
        update: bool = False,
        **_: Any,
    ) -> None:
        shell: Any = self.shell
        self._validate_data(data, metadata)
        content = {"data": data, "metadata": metadata or {}, "transient": transient or {}}
        shell.kernel.widgets.follow(content)
        publish(shell, "update_display_data" if update else "display_data", content)

    def clear_output(self, wait: bool = False) -> None:
        publish(self.shell, "clear_output", {"wait": bool(wait)})


class ResultHook(DisplayHook):
    """Gets the value of a cell's last expression."""

    shell: Any
    formatting = False

    @property
    def prompt_count(self) -> int:
        count: int = self.shell.kernel.execution_count
        return count

    def quiet(self) -> bool:
        if ";" not in self.shell.current_source:
            return False
        # IPython looks at the last cell in the history, where scratch code is not.
        history = self.shell.history_manager.input_hist_parsed
        history.append(self.shell.current_source)
        try:
            return bool(super().quiet())
        finally:
            history.pop()

    def compute_format_data(self, result: object) -> Any:
        self.formatting = True
        try:
            return super().compute_format_data(result)
        finally:
            self.formatting = False

    def write_output_prompt(self) -> None:
        """The count travels in the message."""

    def write_format_data(self, format_dict: Json, md_dict: Json | None = None) -> None:
        content = {"execution_count": self.prompt_count, "data": format_dict, "metadata": md_dict or {}}
        self.shell.kernel.widgets.follow(content)
        publish(self.shell, "execute_result", content)

    def update_user_ns(self, result: object) -> None:
        if self.shell.kernel.storing_history:
            super().update_user_ns(result)

    def cull_cache(self) -> None:
        results = self.shell.history_manager.output_hist
        counts = set(results)
        super().cull_cache()
        for count in counts.difference(results):
            forget_result(self.shell, count)

    def log_output(self, format_dict: Json) -> None:
        # IPython would keep every image of the session along with the text.
        if self.shell.kernel.storing_history and "text/plain" in format_dict:
            super().log_output({"text/plain": format_dict["text/plain"]})

    def finish_displayhook(self) -> None:
        self._is_active = False
