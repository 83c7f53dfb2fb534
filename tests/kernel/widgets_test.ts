import assert from "node:assert/strict";
import { dirname } from "node:path";
import { BARE_PYTHON, Session, ticksSince } from "./session.ts";

Deno.test("a widget's text follows its value, whichever side changes it", async () => {
  await using session = await Session.open();
  const shown = await session.run("import ipywidgets; slider = ipywidgets.IntSlider(3); ipywidgets.VBox([slider])");
  assert.deepEqual(shown.shown, ["execute_result: VBox(children=(IntSlider(value=3),))"]);
  await session.shows("slider.value = 4", []);
  assert.deepEqual(shown.shown, ["execute_result: VBox(children=(IntSlider(value=4),))"]);

  const comm_id = (await session.value("slider.model_id")).slice(1, -1);
  const data = { method: "update", state: { value: 5 }, buffer_paths: [] };
  session.kernel.send({ type: "comm_msg", content: { comm_id, data } });
  assert.equal(await session.value("slider.value"), "5");
  assert.deepEqual(shown.shown, ["execute_result: VBox(children=(IntSlider(value=5),))"]);
});

Deno.test("a large widget's text is current when its cell ends", async () => {
  await using session = await Session.open();
  const cell = await session.run(`
import ipywidgets
labels = [ipywidgets.Label() for _ in range(50)]
display(ipywidgets.VBox(labels))
for i in range(200): labels[0].value = str(i)`);
  assert.match(cell.shown[0], /^display_data: VBox\(children=\(Label\(value='199'\)/);
});

Deno.test("tqdm.auto shows its progress while it runs and ends at 100%", async () => {
  await using session = await Session.open();
  const started = performance.now();
  const cell = session.start(
    "from tqdm.auto import tqdm\nfor i in tqdm(range(2000), mininterval=0, miniters=1):\n  if i == 1000: input()",
    { allowStdin: true },
  );
  await cell.until(({ type, content }) => type === "update_display_data" && /1000\/2000/.test(JSON.stringify(content)));
  await cell.until(({ type }) => type === "input_request");
  session.kernel.send({ type: "input_reply", content: { value: "" } });
  await cell.reply;
  assert.equal(cell.shown.length, 1);
  assert.match(cell.shown[0], /^display_data: 100%.*2000\/2000/);
  assert.ok(cell.messages.filter(({ type }) => type === "update_display_data").length < ticksSince(started) + 5);
});

Deno.test("clearing an Output widget replaces its displays and spares the rest of the cell", async () => {
  await using session = await Session.open();
  await session.shows(
    `
import ipywidgets
out = ipywidgets.Output()
display(out)
for frame in range(3):
    out.clear_output(wait=True)
    with out: display(frame)
display("after")`,
    ["display_data: Output()", "display_data: 2", "display_data: 'after'"],
  );
});

Deno.test("comms carry binary buffers both ways", async () => {
  await using session = await Session.open();
  const cell = await session.run(`
def accept(comm, message):
    comm.on_msg(lambda m: comm.send(m["content"]["data"], {"echo": True}, [b[::-1] for b in m["buffers"]]))
get_ipython().kernel.comm_manager.register_target("echo", accept)`);
  const large = Uint8Array.from({ length: 3_000_000 }, (_, i) => i % 251);
  session.kernel.send({ type: "comm_open", content: { comm_id: "c1", target_name: "echo", data: {} } });
  session.kernel.send({
    type: "comm_msg",
    content: { comm_id: "c1", data: { n: 1 } },
    buffers: [Uint8Array.of(10, 0), large],
  });
  assert.deepEqual(await cell.until(({ type }) => type === "comm_msg"), {
    type: "comm_msg",
    content: { comm_id: "c1", data: { n: 1 } },
    metadata: { echo: true },
    buffers: [Uint8Array.of(0, 10), large.toReversed()],
  });
  const list = async () => (await session.kernel.request("comm_info_request", {})).comms;
  assert.deepEqual(await list(), { c1: { target_name: "echo" } });
  session.kernel.send({ type: "comm_close", content: { comm_id: "c1", data: {} } });
  assert.deepEqual(await list(), {});
});

Deno.test("a comm made through ipykernel's own class reaches the host", async () => {
  await using session = await Session.open();
  const cell = await session.run(
    "from ipykernel.comm import Comm; comm = Comm(target_name='old'); comm.send({'a': 1})",
  );
  assert.deepEqual(cell.messages.slice(-2).map(({ type }) => type), ["comm_open", "comm_msg"]);
});

Deno.test("a comm is refused where the comm package is missing", async () => {
  await using session = await Session.open({ executable: BARE_PYTHON });
  const cell = await session.run("pass");
  session.kernel.send({ type: "comm_open", content: { comm_id: "c1", target_name: "any", data: {} } });
  assert.equal((await cell.until(({ type }) => type === "comm_close")).content.comm_id, "c1");
});

Deno.test("figures are inline when a supplement supplies matplotlib's backend", async () => {
  await using full = await Session.open();
  const packages = dirname(dirname((await full.value("import IPython; IPython.__file__")).slice(1, -1)));
  await using session = await Session.open({ executable: BARE_PYTHON, supplement: packages });
  // The first import ever may say that it is listing the fonts.
  await session.run("import matplotlib.pyplot as plt");
  const cell = await session.run("plt.plot([1, 2]);");
  assert.deepEqual(cell.shown, ["display_data: <Figure size 640x480 with 1 Axes>"]);
  assert.match(JSON.stringify(cell.outputs), /"image\/png":"iVBOR[\w+/]+=*"/);
});
