/// <reference lib="dom" />
import { html, nothing } from "lit";
import type { ApiOutput } from "../api/client.ts";
import { showDialog } from "../kit/dialog.ts";
import { describeError, errorDetail } from "../kit/toast.ts";
import { words } from "../kit/words.ts";
import type { Desk } from "./desk.ts";
import { sourceText } from "./source_text.ts";

export type Connected = ApiOutput<"connect_server">;

interface Question {
  readonly url?: string;
  readonly name?: string;
  readonly secretIs?: "token" | "password";
  readonly onlyNearby: boolean;
}

const FIELD = "display: grid; gap: 4px";
const HINT = "color: var(--nb-muted); font-size: 12px";

/** Asks for a server until one is connected or the person gives up. The secret is kept nowhere in the page. */
export function askForServer(
  desk: Desk,
  { url = "", name = "", secretIs = "token", onlyNearby }: Question,
): Promise<Connected | undefined> {
  const { api, language } = desk.context;
  const text = sourceText(language);
  const ownWords: Record<string, string | undefined> = {
    not_found: text.noServerThere,
    permission_denied: text.onlyNearby,
  };
  let failure: { message: string; detail: unknown } | undefined;
  let isBusy = false;

  function connect(form: FormData): Promise<Connected> {
    const [url, secret, name] = ["url", "secret", "name"].map((field) => String(form.get(field)));
    const server = { url: url.trim(), name: name.trim() || undefined };
    return secretIs === "password" && secret
      ? api.call("log_in_server", { ...server, password: secret })
      : api.call("connect_server", { ...server, token: secret.trim() || undefined });
  }

  return showDialog<Connected>(desk, { heading: text.connectTitle, width: 480 }, (finish, redraw) => {
    async function submit(event: Event): Promise<void> {
      event.preventDefault();
      if (isBusy) return;
      const connecting = connect(new FormData(event.target as HTMLFormElement));
      [isBusy, failure] = [true, undefined];
      redraw();
      await connecting.then(finish, (error) => {
        const [{ message }, detail] = [describeError(error, language), errorDetail(error, language)];
        [isBusy, failure] = [false, { message: ownWords[error.code] ?? message, detail }];
        redraw();
      });
    }
    const choice = (kind: typeof secretIs) => {
      const choose = (): void => {
        secretIs = kind;
        redraw();
      };
      return html`
        <label style="display: flex; align-items: center; gap: 4px">
          <input type="radio" name="kind" style="margin: 0" .checked=${secretIs === kind} @change=${choose}>${text[
            kind
          ]}
        </label>
      `;
    };
    const complaint = html`
      <div role="alert" style="color: var(--nb-danger)">
        ${failure?.message}${failure?.detail}
      </div>
    `;
    return html`
      <form id="connect" style="display: grid; gap: 12px" autocomplete="off" @submit=${submit}>
        <div style=${FIELD}>
          <label for="connect-url">${text.address}</label>
          <input id="connect-url" name="url" required spellcheck="false" value=${url} ?autofocus=${!url}
            placeholder="http://localhost:8888/lab?token=…" aria-describedby="connect-hint">
          <span id="connect-hint" style=${HINT}>${onlyNearby ? text.onlyNearby : text.addressHint}</span>
        </div>
        <div style=${FIELD}>
          <div role="radiogroup" aria-label=${text.signInWith} style="display: flex; gap: 16px">
            ${choice("token")}${choice("password")}
          </div>
          <input name="secret" type="password" autocomplete="off" aria-label=${text[secretIs]} ?autofocus=${Boolean(
            url,
          )}
            placeholder=${secretIs === "token" ? text.tokenHint : nothing}>
        </div>
        <label style=${FIELD}>${text.name}<input name="name" value=${name} spellcheck="false" placeholder=${text
          .nameHint}></label>
        ${failure ? complaint : nothing}
      </form>
      <button slot="actions" @click=${() => finish()}>${words(language).cancel}</button>
      <button slot="actions" class="primary" form="connect">${isBusy ? text.connecting : text.connect}</button>
    `;
  });
}
