/** How requests leave this machine: by which proxy, and trusting which certificates. */
const PROXY_VARIABLES = ["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];

let authorities: string[] | undefined;
const clients = new Map<string, Deno.HttpClient>();

/**
 * Deno by itself knows only public authorities, and a cluster's certificate is often signed by its owner's. Setting
 * DENO_TLS_CA_STORE from here would often be too late: Deno reads it once, also for its own downloads and update check.
 */
export function authoritiesFor({ protocol }: URL): string[] | undefined {
  if (protocol !== "https:" || Deno.env.get("DENO_TLS_CA_STORE")) return undefined;
  // deno-lint-ignore no-process-global -- An import would load this for plain HTTP too.
  const { getCACertificates } = process.getBuiltinModule("node:tls");
  return authorities ??= [...getCACertificates("default"), ...getCACertificates("system")];
}

/** `fetch` would hand a plain request, token and all, to a proxy that the environment names, even for loopback. */
function directClient(): Deno.HttpClient {
  const proxies = PROXY_VARIABLES.map((name) => [name, Deno.env.get(name) ?? ""]).filter(([, value]) => value);
  // A client has no option for this. It reads the environment once, as it is made.
  for (const [name] of proxies) Deno.env.delete(name);
  try {
    return Deno.createHttpClient({});
  } finally {
    for (const [name, value] of proxies) Deno.env.set(name, value);
  }
}

export function clientFor(url: URL): Deno.HttpClient {
  const { protocol } = url;
  if (!clients.has(protocol)) {
    clients.set(
      protocol,
      protocol === "http:" ? directClient() : Deno.createHttpClient({ caCerts: authoritiesFor(url) }),
    );
  }
  return clients.get(protocol)!;
}
