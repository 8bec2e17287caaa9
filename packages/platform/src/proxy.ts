/** What makes `fetch` follow HTTP_PROXY, HTTPS_PROXY and NO_PROXY. Without a proxy, `fetch` stays as it is set up. */
export async function proxyDispatcher(): Promise<RequestInit['dispatcher']> {
  const [httpProxy, httpsProxy] = ['http_proxy', 'https_proxy'].map((name) => {
    const address = process.env[name] || process.env[name.toUpperCase()];
    return address && !address.includes('://') ? `http://${address}` : address;
  });
  if (!httpProxy && !httpsProxy) return undefined;
  const { EnvHttpProxyAgent } = await import('undici');
  // Many proxies open tunnels only to port 443, so plain HTTP must not ask for one.
  return new EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false }) as never;
}

/** `fetch` says only "fetch failed" or "terminated", and keeps the reason a level or two down. */
export function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { message, code, cause } = error as NodeJS.ErrnoException;
  return cause ? rootCause(cause) : message || String(code);
}
