/** A package index on loopback that has no packages. */
export class FailingIndex implements AsyncDisposable {
  readonly paths: string[] = [];
  readonly #asked = Promise.withResolvers<void>();
  readonly #released = Promise.withResolvers<void>();
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    this.paths.push(new URL(request.url).pathname);
    this.#asked.resolve();
    await this.#released.promise;
    return new Response("No such package", { status: 404 });
  });

  /** With `stall`, it answers nothing until it is disposed of. */
  constructor({ stall = false } = {}) {
    if (!stall) this.#released.resolve();
  }

  get asked(): Promise<void> {
    return this.#asked.promise;
  }

  url(path: string): string {
    return `http://someone:hunter2@127.0.0.1:${this.#server.addr.port}${path}`;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#released.resolve();
    await this.#server.shutdown();
  }
}

/** The variables less any that name an index, so that a test's own is the only one. */
export function withoutIndexes(env: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/INDEX|FIND_LINKS|CONFIG|_PROXY$/i.test(name)));
}
