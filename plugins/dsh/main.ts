/** The plugin's half in DSH's own process. A throw or an unheard rejection here would end DSH. */
import { sessionTools } from "./board/session_tools.ts";
import { readCatalogue } from "./catalogue.ts";
import type { Context, ToolDefinition } from "./harness.ts";
import { PendingCalls } from "./pending_calls.ts";
import { Routes } from "./routes.ts";
import { Servers } from "./servers.ts";
import { Settings, type Values } from "./settings.ts";
import { Tools } from "./tools.ts";

export { Config } from "./settings.ts";
export const name = "notebench";
export const inject = ["tools"];

/** Another version of DSH, or another plugin with a tool of the same name, should cost only the part that it breaks. */
function attempt(what: string, work: () => unknown): void {
  try {
    work();
  } catch (error) {
    console.error(`notebench could not ${what}: ${(error as Error).message}`);
  }
}

export async function apply(ctx: Context, config?: Values): Promise<void> {
  const settings = new Settings(config ?? {});
  const servers = new Servers(settings);
  ctx.effect(() => () => servers.close());
  const pending = new PendingCalls(ctx);
  const forwarder = new Tools(ctx, servers, settings, pending);
  attempt("keep the cards of failed calls", () => forwarder.keepCardsOfErrors());

  async function offerCatalogue(): Promise<undefined> {
    const { tools, skills } = await readCatalogue(await servers.common());
    const all: ToolDefinition<unknown>[] = [...tools.map((tool) => forwarder.define(tool)), ...sessionTools(ctx)];
    for (const tool of all) {
      attempt(`add the tool ${tool.name}`, () => ctx.effect(() => ctx.get("tools")!.register(tool)));
    }
    ctx.inject(["skills"], (scope) => {
      for (const skill of skills) {
        attempt("add its skill", () => scope.effect(() => scope.skills.register({ ...skill, source: "runtime" })));
      }
    });
  }

  let starting: Promise<string | undefined> | undefined;
  const start = (): Promise<string | undefined> =>
    starting ??= offerCatalogue().catch((error) => {
      starting = undefined;
      return error.message;
    });

  const routes = new Routes(ctx, servers, settings, start);
  ctx.inject(["settings"], (scope) => attempt("add its settings", () => settings.follow(scope)));
  ctx.on("loader/volatile-update", () => settings.noteChange());
  ctx.inject(["webServer"], (scope) => {
    const route = { kind: "prefix", path: "/notebench", handler: routes.handle.bind(routes) } as const;
    const planRoute = { kind: "exact", path: "/notebench/call", handler: pending.handle.bind(pending) } as const;
    for (const one of [route, planRoute]) {
      attempt("add its routes", () => scope.effect(() => scope.webServer.register(one)));
    }
  });
  // A headless turn begins once the plugins have loaded, and its tools have to be there by then.
  const failure = await start();
  if (failure) console.error(failure);
}
