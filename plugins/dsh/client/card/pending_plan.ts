/// <reference lib="dom" />
import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { CallPlan } from "../../../../server/common/call_plan.ts";
import { delay } from "../../../../server/common/delay.ts";
import type { Page } from "../page.ts";

/** Short requests, since one that waited would hold one of the browser's six connections. */
const LOOK_EVERY_MS = 300;

function askHost(page: Page, query: Record<string, string> = {}): Promise<{ plan?: CallPlan | "unknown" }> {
  const search = new URLSearchParams({ ...query, language: page.language });
  const unknown = { plan: "unknown" } as const;
  return fetch(`/notebench/call?${search}`).then((answer) => answer.ok ? answer.json() : unknown).catch(() => unknown);
}

/** The host words DSH's question, also while the tab in front is not Chat and so has no card. */
export function keepHostInLanguage(page: Page): () => void {
  const ended = new AbortController();
  let told: string | undefined;
  const tell = (): void => {
    told = page.language;
    void askHost(page);
  };
  page.addEventListener("change", () => told !== page.language && tell(), ended);
  addEventListener("focus", tell, ended);
  tell();
  return () => ended.abort();
}

/** Follows the plan of a call under way: the very one that the host asks about, and holds the call to. */
export class PendingPlan implements ReactiveController {
  value?: CallPlan | "unknown";
  readonly #host: ReactiveControllerHost;
  #following?: { readonly call: string };

  constructor(host: ReactiveControllerHost) {
    (this.#host = host).addController(this);
  }

  hostDisconnected(): void {
    this.stop();
  }

  stop(): void {
    this.#following = this.value = undefined;
  }

  async follow(page: Page, session: string, call: string): Promise<void> {
    if (this.#following?.call === call) return;
    const following = this.#following = { call };
    for (; following === this.#following; await delay(LOOK_EVERY_MS)) {
      const { plan } = await askHost(page, { session, call });
      if (following !== this.#following || JSON.stringify(plan) === JSON.stringify(this.value)) continue;
      this.value = plan;
      this.#host.requestUpdate();
    }
  }
}
