import { type ImportReport, mayNarrowPermissions, type Trimmed } from '#broker/contract';

const placeOf = ({ vhost, queue }: Trimmed): string => JSON.stringify([vhost, queue]);

/** Says whether an import would now do harm that its preview did not show. With `mayGrow`, a loss that was shown may be larger. */
export function harmsMore(now: ImportReport, shown: ImportReport, mayGrow: boolean): boolean {
  const agreed = new Map(shown.trimmed.map((item) => [placeOf(item), mayGrow ? Infinity : item.count]));
  const users = new Set(shown.replacedUsers);
  return (
    now.trimmed.some((item) => item.count > (agreed.get(placeOf(item)) ?? 0)) ||
    now.replacedUsers.some((name) => !users.has(name)) ||
    (now.endsOwnLogin && !shown.endsOwnLogin) ||
    (mayNarrowPermissions(now) && !mayNarrowPermissions(shown))
  );
}
