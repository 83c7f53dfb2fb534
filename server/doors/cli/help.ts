import help from "./help.txt" with { type: "text" };

const COMMAND = /^ {2}notebench ([a-z-]+).*\n(?: {6}.*\n)*/gm;

/** A command's own lines and what all commands share, or the whole text for anything that is not a command. */
export function helpFor(command: string): string {
  const own = [...help.matchAll(COMMAND)].find(([, name]) => name === command)?.[0];
  return (own ? `Usage:\n${own}\n${help.slice(help.indexOf("Options:"))}` : help).trimEnd();
}
