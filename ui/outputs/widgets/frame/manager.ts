/// <reference lib="dom" />
import {
  type DOMWidgetModel,
  type DOMWidgetView,
  type ICallbacks,
  type IClassicComm,
  JupyterLuminoWidget,
  put_buffers,
  type WidgetModel,
  type WidgetView,
} from "@jupyter-widgets/base";
import { ManagerBase } from "@jupyter-widgets/base-manager";
import type { CommPacket, ModelsPacket, ToView } from "../../../../server/common/widgets/packets.ts";
import type { FromFrame } from "../messages.ts";
import { Comm, type Transmit, viewsOf } from "./comm.ts";
import { Modules } from "./modules.ts";

type State = Record<string, unknown>;
type Class = typeof WidgetModel | typeof WidgetView;

/** Jupyter's widget manager, with the panel in place of a kernel connection. */
export class Manager extends ManagerBase {
  readonly #tell: (message: FromFrame) => void;
  readonly #prepare: (state: State) => State;
  readonly #comms = new Map<string, Comm>();
  readonly #callbacks = new Map<string, ICallbacks | undefined>();
  readonly #awaitedCode = new Map<string, (code: string) => void>();
  readonly #modules = new Modules((name) => {
    this.#tell({ type: "module", name });
    return new Promise((resolve) => this.#awaitedCode.set(name, resolve));
  });
  #isLocked: boolean;
  #sentCount = 0;

  /** One that `isLocked` sends nothing. `prepare` sees each model's first state. */
  constructor(tell: (message: FromFrame) => void, isLocked: boolean, prepare = (state: State): State => state) {
    super();
    this.#tell = tell;
    this.#isLocked = isLocked;
    this.#prepare = prepare;
  }

  async show(id: string, parent: HTMLElement): Promise<void> {
    const view = await this.create_view<DOMWidgetView>(await this.get_model(id) as DOMWidgetModel);
    JupyterLuminoWidget.attach(view.luminoWidget, parent);
    const resize = (): void => view.luminoWidget.processMessage(JupyterLuminoWidget.ResizeMessage.UnknownSize);
    addEventListener("resize", resize);
    view.once("remove", () => removeEventListener("resize", resize));
  }

  receive(packet: ToView): void {
    if (packet.type === "models") this.#add(packet);
    else if (packet.type === "comm_msg" || packet.type === "comm_close") this.#deliver(packet);
    else if (packet.type === "idle") this.#finish(packet.cause);
    else if (packet.type === "ended") this.#lock();
    else if (packet.type === "module") {
      const { name, code, failure } = packet;
      if (code !== undefined) this.#awaitedCode.get(name)?.(code);
      else this.#tell({ type: "failed", ...failure ? { reason: failure } : { module: name } });
    }
  }

  protected override async loadClass(className: string, moduleName: string): Promise<Class> {
    const found = (await this.#modules.load(moduleName))[className];
    if (!found) throw new Error(`${moduleName} has no class ${className}`);
    return found as Class;
  }

  protected override _create_comm(
    _target: string,
    id: string = crypto.randomUUID(),
    data?: unknown,
  ): Promise<IClassicComm> {
    const comm = this.#newComm(id);
    if (data) comm.open(data);
    return Promise.resolve(comm);
  }

  protected override _get_comm_info(): Promise<object> {
    return Promise.resolve({});
  }

  #newComm(id: string): Comm {
    const comm = new Comm(id, this.#transmit);
    this.#comms.set(id, comm);
    return comm;
  }

  #add({ models, buffers }: ModelsPacket): void {
    const views = viewsOf(buffers);
    for (const { id, state: given, paths } of models) {
      const state = this.#prepare({ ...given, ...this.#isLocked && lockOf(given) });
      put_buffers(state as never, paths as (string | number)[][], views.splice(0, paths.length));
      const [model_name, model_module, model_module_version] = ["name", "module", "module_version"]
        .map((key) => String(state[`_model_${key}`]));
      this.new_model({ model_name, model_module, model_module_version, comm: this.#newComm(id) }, state);
    }
  }

  #deliver(packet: CommPacket): void {
    const state = packet.data?.state as State | undefined;
    if (this.#isLocked && state && "disabled" in state) state.disabled = true;
    this.#comms.get(packet.id)?.receive(packet);
  }

  readonly #transmit: Transmit = (packet, callbacks) => {
    const cause = String(++this.#sentCount);
    if (this.#isLocked) return cause;
    this.#callbacks.set(cause, callbacks);
    this.#tell({ ...packet, cause });
    return cause;
  };

  /** A model holds back its next change until it hears this. */
  #finish(cause: string): void {
    const status = { parent_header: { msg_id: cause }, content: { execution_state: "idle" } };
    this.#callbacks.get(cause)?.iopub?.status?.(status as never);
    this.#callbacks.delete(cause);
  }

  #lock(): void {
    this.#isLocked = true;
    for (const id of this.#comms.keys().filter((id) => this.has_model(id))) {
      this.get_model(id).then((model) => model.set_state(lockOf(model.attributes) as never));
    }
  }
}

/** A control that moved and changed nothing would mislead. Tabs and the like have no such switch, and go on working. */
function lockOf(state: State): State {
  return state._model_module === "@jupyter-widgets/controls" ? { disabled: true } : {};
}
