"""Shows in the cell what an Output widget captures, since no widget is there to show it."""

from collections import Counter

from .framing import Json


class OutputWidgets:
    """Clearing such a widget must not clear the cell. Its next displays take the places of its earlier ones instead."""

    def __init__(self) -> None:
        self._capturing: list[str] = []
        self._places: Counter[str] = Counter()
        self._used: Counter[str] = Counter()
        self._cell = 0

    def begin_cell(self) -> None:
        """Earlier places are given up, because their cells may have been cleared since."""
        self._places.clear()
        self._used.clear()
        self._capturing.clear()
        self._cell += 1

    def observe(self, model_id: str, data: Json) -> None:
        """An Output widget announces a capture by setting its `msg_id`, and ends it by emptying that."""
        state = data.get("state") if isinstance(data, dict) and data.get("method") == "update" else None
        if isinstance(state, dict) and "msg_id" in state:
            self._capturing = [other for other in self._capturing if other != model_id]
            if state["msg_id"]:
                self._capturing.append(model_id)

    def absorb_clear(self) -> bool:
        """Says whether a `clear_output` was meant for a widget."""
        for model_id in self._capturing[-1:]:
            self._used[model_id] = 0
            return True
        return False

    def place(self, content: Json) -> bool:
        """Gives a captured display its id, and says whether it updates an earlier one."""
        if content["transient"] or not (innermost := self._capturing[-1:]):
            return False
        [model_id] = innermost
        self._used[model_id] += 1
        place = self._used[model_id]
        content["transient"] = {"display_id": f"output-{model_id}-{self._cell}-{place}"}
        taken = place <= self._places[model_id]
        self._places[model_id] = max(place, self._places[model_id])
        return taken
