import { envWithoutToken } from "../../system/secrets.ts";

/**
 * Has the desktop open a URL, with BROWSER as the user's own choice. Says whether a program took it. Libraries for
 * this import node:fs and node:process, which a bundle would then load at every start.
 */
export async function openInBrowser(url: string): Promise<boolean> {
  const chosen = Deno.env.get("BROWSER");
  const system = { darwin: ["open"], windows: ["rundll32", "url.dll,FileProtocolHandler"] }[Deno.build.os as string];
  const [program, ...args] = chosen ? [chosen] : system ?? ["xdg-open"];
  try {
    const options: Deno.CommandOptions = { args: [...args, url], stdin: "null", stdout: "null", stderr: "null" };
    // Ctrl-C ends the server, and should not take the browser with it.
    const env = envWithoutToken();
    return (await new Deno.Command(program, { ...options, env, clearEnv: true, detached: true }).spawn().status)
      .success;
  } catch {
    return false;
  }
}
