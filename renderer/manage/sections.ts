/** Manage's menu lists its pages in these groups. */
export const SECTION_GROUPS = {
  broker: ['overview', 'queues', 'exchanges', 'bindings'],
  clients: ['connections', 'channels', 'consumers'],
  access: ['vhosts', 'users', 'permissions', 'policies'],
  host: ['tracing', 'definitions', 'log'],
} as const;

export type SectionGroup = keyof typeof SECTION_GROUPS;
export type Section = (typeof SECTION_GROUPS)[SectionGroup][number];

export const ADMINISTRATORS_ONLY: readonly string[] = ['users', 'permissions', 'definitions', 'log'];

export function sectionsFor(group: SectionGroup, isAdministrator: boolean): Section[] {
  return SECTION_GROUPS[group].filter((section) => isAdministrator || !ADMINISTRATORS_ONLY.includes(section));
}
