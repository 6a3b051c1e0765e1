import { readFileSync } from 'node:fs';
import { openProbedVhost, type User } from '#broker';
import { Planner } from '#broker/api';
import { ApiError } from '#broker/contract';
import type { Control } from '#tutorials/contract';
import type { Host } from './host.ts';

type Fetch = (request: Request, user: User) => Response | Promise<Response>;

/** Lets the course act on the broker as the user who is learning. Only a lesson's own vhost is set up with more. */
export function courseControl(host: Host, fetchAs: Fetch): Control {
  const { broker, insight } = host.parts.engine;
  const planner = new Planner(broker);

  function userNamed(name: string): User {
    const user = host.logins.named(name);
    if (!user) throw new ApiError(401, `the user '${name}' no longer exists`);
    return user;
  }

  return {
    request: async (name, path, init) => fetchAs(new Request(new URL(path, host.studioUrl), init), userNamed(name)),
    watch: (name, vhost, listener) => insight.subscribe(userNamed(name), vhost, listener),
    onArrival: (listener) => insight.onArrival(listener),
    draft: (name, vhost, changes, leaving) => planner.draft(userNamed(name), vhost, changes, leaving),
    lossesOfReset: () => planner.lossesOfReset(host.endpoint().vhost),
    lossesOfUser: (caller, name, ownVhosts) => planner.lossesOfUser(userNamed(caller), name, ownVhosts),
    hostLogin: host.logins.owner.name,
    isLocalLogin: (name) => [host.logins.owner.name, 'guest', broker.settings.defaultUser].includes(name),
    hasVhost: (name) => broker.vhosts.has(name),
    openProbedVhost(name, prefix, probe) {
      // The owner of the data directory sees everything already, but may look through a browser as the default user.
      const user = userNamed(name);
      const viewer = user.internal ? broker.users.get(broker.settings.defaultUser) : user;
      return openProbedVhost(broker, { prefix, probe, viewer, amqpPort: host.network.ports.amqp });
    },
    incarnationOf: (name) => broker.vhosts.get(name),
    clearPicture: (name) => insight.clearPicture(name),
    clearRetained: (name) => broker.vhosts.get(name)?.retainedMessages.clear(),
    endpoint(name) {
      const { amqp, amqps, http } = host.network.ports;
      const { status } = host.tls;
      const caFile = status.state === 'ready' ? status.caFile : null;
      return {
        host: '127.0.0.1',
        amqpPort: amqp,
        httpPort: http,
        ports: host.network.ports,
        tls: caFile === null ? undefined : { port: amqps, ca: readFileSync(caFile, 'utf8') },
        username: name,
        password: broker.users.runPassword(userNamed(name)),
      };
    },
  };
}
