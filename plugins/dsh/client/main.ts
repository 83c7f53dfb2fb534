/** The plugin's half in DSH's page. The panel's own code is loaded only when it is shown. */
import { registerNoteReferences } from "./board/references.ts";
import { keepHostInLanguage } from "./card/pending_plan.ts";
import { keepBubbles, registerReferences } from "./composer.ts";
import { type Context, type React, withServices } from "./dsh.ts";
import { keepChatFollowing } from "./follow_chat.ts";
import { Page } from "./page.ts";
import { SOURCES } from "./references.ts";
import { fillSlots } from "./slots.ts";

/** DSH's own, which the packed script is handed. */
declare function require(name: "react"): React;

/** There is no `inject` list, since DSH shows an error page for a plugin that names a service it does not have. */
export function apply(ctx: Context): void {
  withServices(ctx, ["slots"], (scope) => {
    const page = new Page(scope);
    fillSlots(scope, page, require("react"));
    registerReferences(page, SOURCES.cell);
    registerNoteReferences(page);
    withServices(
      scope,
      ["inputTriggers", "sessions", "conversation"],
      (inner) => inner.effect(() => keepBubbles(page)),
    );
    page.follow();
    scope.effect(keepChatFollowing);
    scope.effect(() => keepHostInLanguage(page));
  });
}
