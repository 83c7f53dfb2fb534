/** The tests by which libraries recognise a notebook, and what they then ask of the kernel. */
import assert from "node:assert/strict";
import { PYTHON } from "../support/paths.ts";
import { BARE_PYTHON, OLD_PYTHON, Session } from "./session.ts";

const SIGNS = {
  pygwalker: "shell.has_trait('kernel')",
  "tqdm.auto": "'ipykernel.zmqshell' in sys.modules",
  "rich, plotly": "f'{type(shell).__module__}.{type(shell).__name__}' == 'ipykernel.zmqshell.ZMQInteractiveShell'",
  "pandas, Panel, HoloViews, Dask": "shell.kernel is not None",
  wandb: "'jupyter' in shell.config['IPKernelApp'].get('connection_file', '')",
  click: "type(sys.stdout).__module__.startswith('ipykernel.')",
  pyviz_comms: "sys.argv[0].endswith('ipykernel_launcher.py')",
  ipywidgets: "sys.modules['ipykernel'].version_info >= (6, 18)",
  scripts: "'JPY_PARENT_PID' in os.environ",
};

for (
  const [name, executable] of Object.entries({ ipykernel: PYTHON, "IPython 9": BARE_PYTHON, "IPython 8": OLD_PYTHON })
) {
  Deno.test(`libraries recognise a notebook in an environment with ${name}`, async () => {
    await using session = await Session.open({ executable });
    await session.run("import os, sys, threading; shell = get_ipython()");
    for (const [library, sign] of Object.entries(SIGNS)) assert.equal(await session.value(sign), "True", library);
    assert.equal(await session.value("{'tornado', 'comm', 'zmq'} & set(sys.modules)"), "set()");

    // The thread is the first to need a loop, and does so while the kernel waits for a request.
    const waiting = await session.run(`
def hand_over():
    while not os.path.exists("go"): threading.Event().wait(0.01)
    loop = shell.kernel.io_loop
    loop.add_callback(lambda: loop.add_timeout(loop.time(), lambda: print(threading.current_thread().name)))
threading.Thread(target=hand_over).start()`);
    Deno.writeTextFileSync(`${session.folder}/go`, "");
    await waiting.untilPrinted("MainThread");

    const cell = await session.run(`
from ipykernel.comm import Comm
Comm(target_name="bokeh", data={}).send({"a": 1})
shell.kernel.comm_manager.register_target("panel", lambda comm, _: comm.on_msg(lambda m: print(m["content"]["data"])))`);
    assert.deepEqual(cell.messages.slice(-2).map(({ type }) => type), ["comm_open", "comm_msg"]);
    session.kernel.send({ type: "comm_open", content: { comm_id: "c1", target_name: "panel", data: {} } });
    session.kernel.send({ type: "comm_msg", content: { comm_id: "c1", data: { heard: 1 } } });
    await cell.untilPrinted("{'heard': 1}");
  });
}
