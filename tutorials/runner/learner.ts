import { createHash } from 'node:crypto';
import { lessonVhost, type Control } from '../contract/index.ts';
import type { User } from '../playground/place.ts';

/** Such a name is safe as it is in a vhost's name, a URL and a lesson's text. */
const PLAIN_NAME = /^[\w.@-]{1,100}$/;

/** Names whose course a user takes. It is null for the machine's own, which `guest` and the desktop's user share. */
export type Learner = string | null;

export function learnerOf(control: Control, { name }: Pick<User, 'name'>): Learner {
  return control.isLocalLogin(name) ? null : name;
}

/** No lesson's id has a dot or a tilde, so no two learners can get the same vhost. */
export function vhostOf(lessonId: string, learner: Learner): string {
  if (learner === null) return lessonVhost(lessonId);
  const suffix = PLAIN_NAME.test(learner)
    ? `.${learner}`
    : `~${createHash('sha256').update(learner).digest('hex').slice(0, 24)}`;
  return lessonVhost(lessonId) + suffix;
}
