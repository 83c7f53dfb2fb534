"""Keeps the text form of a displayed widget at the widget's current value."""

import sys
from functools import partial
from time import monotonic
from typing import Any

from .framing import Json
from .outlet import Outlet

VIEW = "application/vnd.jupyter.widget-view+json"
# A small widget is described at every change: a tqdm bar can no longer be once its loop is over.
SMALL_WIDGET_PARTS = 32
LARGE_WIDGET_SECONDS = 0.5


class Shown:
    def __init__(self, widget: Any, content: Json) -> None:
        self.widget = widget
        self.content = content
        self.part_count = 0
        self.described_at = 0.0


class Widgets:
    def __init__(self, outlet: Outlet) -> None:
        self._outlet = outlet
        self._shown: dict[str, Shown] = {}
        # From the id of any model to the ids of the displayed widgets that it is part of.
        self._holders: dict[str, set[str]] = {}
        self._outdated: set[str] = set()

    def follow(self, content: Json) -> None:
        """If the content shows a widget, gives it the display id under which its text will be updated."""
        data = content["data"]
        view = data.get(VIEW)
        ipywidgets = sys.modules.get("ipywidgets")
        if not (ipywidgets and isinstance(view, dict) and "text/plain" in data) or content.get("transient"):
            return
        model_id = str(view.get("model_id"))
        widget = ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)
        if isinstance(widget, ipywidgets.Widget):
            content["transient"] = {"display_id": f"widget-{model_id}"}
            self._shown[model_id] = Shown(widget, {key: content[key] for key in ("data", "metadata", "transient")})
            self._index_parts(model_id)

    def changed(self, model_id: str) -> None:
        for holder in tuple(self._holders.get(model_id, ())):
            if not (shown := self._shown.get(holder)):
                continue
            if shown.part_count <= SMALL_WIDGET_PARTS or monotonic() > shown.described_at + LARGE_WIDGET_SECONDS:
                self._describe(holder)
            else:
                self._outdated.add(holder)

    def closed(self, model_id: str) -> None:
        self._describe(model_id)
        self._shown.pop(model_id, None)
        self._holders.pop(model_id, None)

    def flush(self) -> None:
        for model_id in tuple(self._outdated):
            self._describe(model_id)
        self._outlet.send_postponed()

    def _describe(self, model_id: str) -> None:
        self._outdated.discard(model_id)
        if not (shown := self._shown.get(model_id)):
            return
        try:
            self._index_parts(model_id)
            text = _text_of(shown.widget)
        except Exception:
            # The last text that could be had stays.
            return
        shown.described_at = monotonic()
        if text != shown.content["data"]["text/plain"]:
            shown.content["data"] = {**shown.content["data"], "text/plain": text}
            self._outlet.postpone(model_id, "update_display_data", shown.content)

    def _index_parts(self, model_id: str) -> None:
        shown = self._shown[model_id]
        parts = [shown.widget]
        for part in parts:
            if comm := getattr(part, "comm", None):
                self._holders.setdefault(comm.comm_id, set()).add(model_id)
            if getattr(part, "_model_module", None) == "@jupyter-widgets/output":
                # The cell shows its content already, which the host gives it and which would crowd out the values.
                part._repr_keys = partial(_keys_without_content, part)
            if isinstance(children := getattr(part, "children", ()), tuple | list):
                parts.extend(children)
        shown.part_count = len(parts)


def _keys_without_content(output: Any) -> list[str]:
    return [key for key in type(output)._repr_keys(output) if key not in ("msg_id", "outputs")]


def _text_of(widget: Any) -> str:
    # ipywidgets 7 has no such method, and anywidget's gives the metadata too.
    bundle = widget._repr_mimebundle_() if hasattr(widget, "_repr_mimebundle_") else {"text/plain": repr(widget)}
    return str((bundle[0] if isinstance(bundle, tuple) else bundle)["text/plain"])
