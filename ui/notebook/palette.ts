import { formatKeys } from "../kit/keys.ts";
import type { MenuAction } from "../kit/menu.ts";
import { type CommandName, commands, isEnabled, perform } from "./commands.ts";
import type { Session } from "./session.ts";

/** The commands that apply now. Headings have one command, whose key is the level. */
export function paletteCommands(session: Session): MenuAction[] {
  return (Object.keys(commands) as CommandName[]).filter((name) => isEnabled(session, name)).flatMap<MenuAction>(
    (name) => {
      const { keys, icon } = commands[name];
      const label = session.text[name];
      return name === "toHeading"
        ? keys!.map((key) => ({ label: `${label} ${key}`, shortcut: key, run: () => perform(session, name, key) }))
        : { label, icon, shortcut: keys && formatKeys(keys[0]), run: () => perform(session, name) };
    },
  );
}
