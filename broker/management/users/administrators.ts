import { type Broker, type Credential, isUsable, type User } from '../../core/index.ts';
import { NamedError } from '../replies/errors.ts';

type Login = Credential & { tags: string[] };

const canAdminister = (login: Login): boolean => login.tags.includes('administrator') && isUsable(login);

/**
 * Refuses a change after which no administrator could log in. `changed` has the users as they would be, and undefined
 * for one that would be deleted. The host's own login, which `warren ctl` and the app's window use, needs no user and
 * so cannot lock itself out: scripts that delete `guest` before they add an administrator work through it.
 */
export function checkAdministratorRemains(
  broker: Broker,
  caller: User | undefined,
  changed: ReadonlyMap<string, Login | undefined>,
): void {
  if (!caller || caller.internal) return;
  const administrators = broker.users.list().filter(canAdminister);
  const [last] = administrators;
  if (!last || administrators.some(({ name }) => !changed.has(name))) return;
  for (const login of changed.values()) if (login && canAdminister(login)) return;
  const login = changed.get(last.name);
  const loss = !login ? 'be deleted' : isUsable(login) ? "lose the 'administrator' tag" : 'have no password that works';
  throw new NamedError(
    400,
    'last_administrator',
    `no administrator could log in after this: '${last.name}' would ${loss}. First give another user a password and the 'administrator' tag`,
  );
}
