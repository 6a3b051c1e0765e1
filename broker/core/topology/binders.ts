import type { User } from '../access/users.ts';
import type { Binding } from './exchange.ts';

/** These users have asked for each binding in this run, and so had the right to it then. */
export const binders = new WeakMap<Binding, User[]>();

export function noteBinder(binding: Binding, user: User): void {
  const known = binders.get(binding) ?? [];
  if (!known.includes(user)) binders.set(binding, [...known, user]);
}

/** A binding that is made again, when one of its ends is, keeps its users. */
export function inheritBinders(binding: Binding, from: Binding): void {
  binders.set(binding, binders.get(from) ?? []);
}
