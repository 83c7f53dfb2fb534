# The last cell of a notebook under test: writes down the variables that the others have left.
def _record(variables):
    import json
    import re

    def describe(value):
        # A kernel's shell is of another class than a script's.
        if type(value).__name__.endswith("InteractiveShell"):
            return "the shell"
        shown = value.tolist() if type(value).__name__ == "ndarray" else value
        try:
            return re.sub(r"0x[0-9a-f]+", "0x", repr(shown))
        except Exception as error:
            return type(error).__name__

    own = {"In", "Out", "exit", "quit", "get_ipython", "open"}
    with open("variables.json", "w") as file:
        json.dump({name: describe(value) for name, value in variables if name[0] != "_" and name not in own}, file)


_record(list(globals().items()))
