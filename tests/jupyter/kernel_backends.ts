/** The backends of the contract suite that differ in where their kernels come from. */
import { join } from "node:path";
import { PYTHON } from "../support/paths.ts";
import { startGateway, startHub } from "./kernel_programs.ts";

export const IPYKERNEL = {
  argv: [PYTHON, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
  display_name: "Real ipykernel",
  language: "python",
};

/** Installs kernelspecs, given by name, and gives the variables with which the product finds them. */
export function installKernelspecs(box, specs) {
  const data = join(box.folder, "jupyter");
  for (const [name, spec] of Object.entries(specs)) {
    Deno.mkdirSync(join(data, "kernels", name), { recursive: true });
    Deno.writeTextFileSync(join(data, "kernels", name, "kernel.json"), JSON.stringify(spec));
  }
  return { JUPYTER_DATA_DIR: data, IPYTHONDIR: join(box.folder, "ipython"), DENO_NO_UPDATE_CHECK: "1" };
}

export const KERNEL_BACKENDS = [
  {
    name: "a kernelspec",
    async start(box) {
      const agent = await box.agent({ env: installKernelspecs(box, { real: IPYKERNEL }) });
      return { agent, args: {}, root: box.root, kernel: "real" };
    },
  },
  {
    name: "Kernel Gateway",
    async start(box) {
      const gateway = await startGateway(box.root);
      box.cleanUps.push(() => gateway.stop());
      const env = { JUPYTER_GATEWAY_AUTH_TOKEN: gateway.token };
      return { agent: await box.agent({ args: ["--gateway", gateway.url], env }), args: {}, root: box.root };
    },
  },
  {
    name: "JupyterHub",
    async start(box) {
      const root = join(box.folder, "on the hub");
      Deno.mkdirSync(root);
      const hub = await startHub(root);
      box.cleanUps.push(() => hub.stop());
      const agent = await box.agent();
      await agent.refused("server_refused", "connect_server", { url: `${hub.url}lab`, token: "wrong" });
      await agent.call("connect_server", { url: `${hub.url}lab`, token: hub.token, name: "hub" });
      return { agent, args: { server: "hub" }, root };
    },
  },
];
