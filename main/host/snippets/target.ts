import { type Endpoint, PASSWORD_PLACEHOLDER } from '#broker/contract';

export interface Target {
  endpoint: Endpoint;
  /** A plugin's has no login and no vhost in it. */
  url: string;
  port: number;
  /** A plain connection has none. */
  tls?: { caFile: string };
}

/** The name is not `hello`, since RabbitMQ's tutorials declare that with other arguments. */
export const QUEUE = 'warren.hello';

/** JSON's string syntax is also JavaScript's, Python's, Java's, Go's, C's and YAML's. */
export const quote = (text: string): string => JSON.stringify(text);

/** Gives each part of the login as a string literal. */
export function loginOf({
  endpoint: { host, username, password, vhost },
}: Target): Record<'host' | 'user' | 'password' | 'vhost', string> {
  return {
    host: quote(host),
    user: quote(username),
    password: quote(password ?? PASSWORD_PLACEHOLDER),
    vhost: quote(vhost),
  };
}
