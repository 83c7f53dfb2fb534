/// <reference lib="dom" />
import { App } from "@modelcontextprotocol/ext-apps";
import { type CardAnswer, CHAT_KEY, partUri } from "../../server/common/chat_card.ts";
import { Failure } from "../../server/common/failure.ts";
import { VERSION } from "../../server/common/version.ts";
import type { CardInput, CardOutput, CardTool } from "../../server/operations/chat_card.ts";

/** The chat around a card. Its page has no network, so all that it needs of the server passes through here. */
export class ChatHost {
  readonly app: App = new App({ name: "notebench", version: VERSION });
  readonly #parts = new Map<string, Promise<string>>();
  readonly #modules = new Map<string, Promise<unknown>>();

  /** Throws a {@link Failure}, which is `host_unavailable` if the chat refused the call or has lost the server. */
  async call<Name extends CardTool>(name: Name, input: CardInput<Name>): Promise<CardOutput<Name>> {
    const result = await this.app.callServerTool({ name, arguments: input }).catch((error) => {
      throw new Failure("host_unavailable", String(error?.message ?? error));
    });
    const answer = result._meta?.[CHAT_KEY] as CardAnswer<CardOutput<Name>> | undefined;
    if (!answer) throw new Failure("host_unavailable", `The chat passed on no answer to ${name}.`);
    if ("failure" in answer) throw new Failure(answer.failure.code, answer.failure.message, answer.failure);
    return answer.data;
  }

  readPart(name: string): Promise<string> {
    return keptUnlessFailed(this.#parts, name, async () => {
      const { contents: [content] } = await this.app.readServerResource({ uri: partUri(name) });
      return (content as { text: string }).text;
    });
  }

  /** A chat's policy lets only inline scripts run. Nothing can import one, so it hands its exports to its element. */
  importModule(name: string): Promise<unknown> {
    return keptUnlessFailed(this.#modules, name, async () => {
      const code = await this.readPart(name);
      const script = Object.assign(document.createElement("script"), { type: "module", id: name });
      script.text = code.replace(/export\{([^{}]*)\};?(?=\s*(?:\/\*[^]*)?$)/, (_, list: string) => {
        const detail = `{${list.replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}}`;
        const element = `globalThis.document.getElementById(${JSON.stringify(name)})`;
        return `${element}.dispatchEvent(new globalThis.CustomEvent("exports",{detail:${detail}}));`;
      });
      return await new Promise((resolve) => {
        script.addEventListener("exports", (event) => resolve((event as CustomEvent).detail));
        document.head.append(script);
      });
    });
  }

  /** Says whether the chat opened it. */
  async openLink(url: string): Promise<boolean> {
    return await this.app.openLink({ url }).then(({ isError }) => !isError, () => false);
  }
}

function keptUnlessFailed<T>(kept: Map<string, Promise<T>>, name: string, load: () => Promise<T>): Promise<T> {
  if (!kept.has(name)) kept.set(name, load());
  kept.get(name)!.catch(() => kept.delete(name));
  return kept.get(name)!;
}
