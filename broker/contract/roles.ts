import { ApiError } from './request.ts';

/** The tags that give each role, and RabbitMQ's words for a user without any of them. */
const ROLES = {
  management: { tags: ['administrator', 'monitoring', 'policymaker', 'management'], refusal: 'Not management user' },
  monitoring: { tags: ['administrator', 'monitoring'], refusal: 'Not monitor user' },
  policymaker: { tags: ['administrator', 'policymaker'], refusal: 'User not authorised to access object' },
  administrator: { tags: ['administrator'], refusal: 'Not administrator user' },
};
export type Role = keyof typeof ROLES;

export interface Tagged {
  readonly tags: readonly string[];
}

export function hasRole(user: Tagged, role: Role): boolean {
  return ROLES[role].tags.some((tag) => user.tags.includes(tag));
}

export function checkRole(user: Tagged, role: Role): void {
  if (!hasRole(user, role)) throw new ApiError(401, ROLES[role].refusal);
}
