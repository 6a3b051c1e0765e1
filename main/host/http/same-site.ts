import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';

/** Strips the port and any brackets from a `Host` header. */
export function hostNameOf(header = ''): string {
  return header
    .toLowerCase()
    .replace(/:\d*$/, '')
    .replace(/^\[(.*)\]$/, '$1');
}

export function hostRefusal(host: string | undefined, ownNames: string[]): string | undefined {
  const name = hostNameOf(host);
  if (name === 'localhost' || isIP(name) || ownNames.includes(name)) return undefined;
  return `the Host "${name}" is not one of this Warren's names; use localhost, or add the name under Settings, Access or with --name`;
}

/**
 * Says why a request that a web page may have sent is refused, if it is. `Host` stops a page whose own name was
 * pointed at this machine, which an address cannot be; `Origin` stops any other page, even one on another local port.
 */
export function crossSiteRefusal({ host, origin }: IncomingHttpHeaders, ownNames: string[]): string | undefined {
  const strangeHost = hostRefusal(host, ownNames);
  if (strangeHost) return strangeHost;
  if (origin !== undefined && origin.toLowerCase() !== `http://${host ?? ''}`.toLowerCase()) {
    return 'the Origin of this request is not the studio';
  }
  return undefined;
}
