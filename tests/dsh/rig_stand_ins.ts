/**
 * Stand-ins for the services of DSH 0.1.7 to 0.2, written from its public source. None of this is DSH's own code. Each
 * function is sent elsewhere as text, and so uses nothing outside itself.
 */

/** Only what the plugin's config needs. A field that is marked volatile says so. */
export const SCHEMA_LIBRARY = `
const field = (marks) => ({ ...marks, default: () => field(marks), volatile: () => field({ isVolatile: true }) });
module.exports = { any: () => field({}), object: (fields) => fields };`;

/** Runs in Node. It has no `settings.register` and no `session.events`, and gives what the plugin made of that. */
export async function laterHost(plugin, { binary, root }) {
  const { createServer } = await import("node:http");
  const [tools, routes, listeners, disposers] = [new Map(), [], new Map(), []];
  const log = (
    text,
  ) => [{ seq: 1, time: 1, type: "assistant/message", data: { message: { content: [{ type: "text", text }] } } }];
  const services = {
    settings: { configure() {} },
    tools: { register: (tool) => void tools.set(tool.name, tool) },
    webServer: { register: (route) => void routes.push(route) },
    sessionQuery: { readSession: () => Promise.resolve({ events: log("from sessionQuery") }) },
  };
  const ctx = {
    ...services,
    get: (name) => services[name],
    inject: (names, use) => names.every((name) => name in services) && use(ctx),
    effect: (start) => disposers.push(start()),
    on: (event, listener) => listeners.set(event, listener),
  };
  const values = { root: "", python: "", binary };
  const volatile = Object.keys(values).filter((name) => plugin.Config[name].isVolatile);
  const references = volatile.map((name) => [name, { get: () => values[name] }]);
  await plugin.apply(ctx, { ...values, ...Object.fromEntries(references) });

  const server = createServer(routes.find(({ kind }) => kind === "prefix").handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const listRoots = async () =>
    (await (await fetch(`http://127.0.0.1:${server.address().port}/notebench/state`)).json()).roots.map(({ path }) =>
      path
    );
  const before = await listRoots();
  values.root = root;
  listeners.get("loader/volatile-update")([["root"]]);
  const roots = [before, await listRoots()];

  const read = [];
  for (const session of [{ snapshotEvents: () => log("from snapshotEvents") }, {}]) {
    const agent = { session: { header: { id: "s" }, ...session } };
    read.push(JSON.parse((await tools.get("noteboard_read_session").execute({}, { agent })).text).messages[0].text);
  }
  server.close();
  for (const dispose of disposers) await dispose?.();
  return { volatile, roots, read };
}

/** Runs in the page of 0.1.0-rc.8, and gives a loader that hands the plugin that version's services in later shapes. */
export function laterServices(loader) {
  const later = globalThis.later = { archived: [], folded: "none" };
  const mapped = (store, change) => ({
    getSnapshot: () => change(store.getSnapshot()),
    subscribe: (listener) => store.subscribe(listener),
  });

  // A folded row comes back as it would for the browser's own search.
  new MutationObserver(() => {
    for (const row of document.querySelectorAll(`[data-chat-flow-kind=${later.folded}]:not([data-was-folded])`)) {
      row.setAttribute("data-was-folded", "");
      row.setAttribute("hidden", "until-found");
      row.addEventListener("beforematch", () => row.removeAttribute("hidden"));
    }
  }).observe(document.body, { childList: true, subtree: true });

  /** Its draft spells each bubble out, and a span counts one as a single character. */
  const inputs = new WeakMap();
  const laterInput = (input) => ({
    state: mapped(input.state, (state) => {
      let [draft, from] = ["", 0];
      const occurrences = state.occurrences.map((one) => {
        draft += state.draft.slice(from, one.offset) + one.clipboardText;
        from = one.offset + one.length;
        return { ...one, offset: draft.length - one.clipboardText.length, length: one.clipboardText.length };
      });
      return { ...state, draft: draft + state.draft.slice(from), occurrences };
    }),
    insertReference(reference, span) {
      const { occurrences } = input.state.getSnapshot();
      const place = (at) => occurrences.reduce((at, { offset, length }) => offset < at ? at + length - 1 : at, at);
      return input.insertReference(reference, { ...span, start: place(span.start), end: place(span.end) });
    },
    setDraft: (text) => input.setDraft(text),
  });

  /** By its later name, the service that each is made from, and how. */
  const shapes = {
    sessions: ["sessions", (sessions) => ({
      list: mapped(sessions.list, ({ current: _, ...rest }) => rest),
      scope: (id) => sessions.scope(id),
      binding(id) {
        const session = sessions.binding(id)?.session;
        return session &&
          { session: { ...mapped(session, ({ chat: _, ...rest }) => rest), loadOlder: () => session.loadOlder() } };
      },
    })],
    uiSession: [
      "sessions",
      ({ list }) => ({ adapter: { current: mapped(list, ({ current }) => ({ key: current })) } }),
    ],
    uiWorkspace: [
      "sessions",
      (sessions) => ({ openSession: (id) => later.archived.includes(id) || sessions.open(id) }),
    ],
    uiConversation: ["sessions", (sessions) => ({
      binding: (id) => ({ target: (name) => mapped(sessions.binding(id).session, (state) => state[name]) }),
    })],
    workspaces: ["workspaces", ({ list }) => ({
      list: mapped(list, (state) => ({ ...state, archivedSessionIds: later.archived })),
      unarchiveSession: (id) => Promise.resolve(later.archived = later.archived.filter((one) => one !== id)),
    })],
    conversation: ["conversation", (conversation) => ({
      input: {
        for(scope) {
          const input = conversation.input.for(scope);
          return inputs.get(input) ?? inputs.set(input, laterInput(input)).get(input);
        },
      },
    })],
    settingsScope: ["removed"],
  };
  function reshape(ctx, injected = []) {
    function get(name) {
      const [own, shape = (service) => service] = shapes[name] ?? [name];
      return ctx.get(own) && shape(ctx.get(own));
    }
    later.open ??= (id) => ctx.get("sessions")?.list.getSnapshot().byId[id] && (ctx.get("sessions").open(id), true);
    return {
      ...Object.fromEntries(injected.map((name) => [name, name in shapes ? get(name) : ctx[name]])),
      get,
      inject: (names, use) =>
        ctx.inject(names.map((name) => shapes[name]?.[0] ?? name), (scope) => use(reshape(scope, names))),
      effect: (start) => ctx.effect(start),
      on: (event, listener) => ctx.on(event, listener),
    };
  }
  return {
    load: ({ id, factory }) =>
      loader.load({ id, factory: (require) => ({ apply: (ctx) => factory(require).apply(reshape(ctx)) }) }),
  };
}
