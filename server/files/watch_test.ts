import { join } from "node:path";
import { until } from "../../tests/support/product.ts";
import { watchFolder } from "./watch.ts";

Deno.test("watchFolder hears whichever folder is at its path, for listeners old and new", async () => {
  const top = Deno.realPathSync(Deno.makeTempDirSync());
  const folder = join(top, "a", "b");
  const heard = [];
  const stops = [];
  const replacements = [
    () => {},
    () => Deno.removeSync(folder, { recursive: true }),
    () => Deno.renameSync(folder, `${folder}.old`),
    () => Deno.renameSync(join(top, "a"), join(top, "a.old")),
  ];
  for (const [round, takeAway] of replacements.entries()) {
    takeAway();
    const paths = new Set();
    heard.push(paths);
    stops.push(watchFolder(folder, (changed) => changed.forEach((path) => paths.add(path))));
    Deno.mkdirSync(folder, { recursive: true });
    const file = join(folder, `${round}`);
    await until(() => (Deno.writeTextFileSync(file, "x"), heard.every((paths) => paths.has(file))), `round ${round}`);
  }
  for (const stop of stops) stop();
  Deno.removeSync(top, { recursive: true });
});
