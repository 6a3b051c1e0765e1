import { MESSAGE_MEASURES, messagesOf, OBJECT_MEASURES, type Loss, type Named } from '#broker/contract';
import { formatDuration, formatList, t } from '../../i18n/index.ts';

const MOST_CLASHES = 5;
export const PAGE_SIZE = 5;

function nameOf({ kind, name }: Named): string {
  return t(`plan.kinds.${kind}`, { name });
}

export function clashText(clashes: readonly Named[]): string {
  const names = clashes.slice(0, MOST_CLASHES).map(nameOf);
  return t('plan.clash', {
    names: formatList(clashes.length > MOST_CLASHES ? [...names, '…'] : names),
    count: clashes.length,
  });
}

export function fateText(loss: Loss): string {
  const { kind, fate, vhost, expiresMs = 0 } = loss;
  const what = vhost === undefined ? nameOf(loss) : t('plan.inVhost', { what: nameOf(loss), vhost });
  const key = kind === 'connection' || kind === 'consumer' ? 'ended' : fate;
  return t(`plan.fates.${key}`, { what, time: formatDuration(expiresMs) });
}

/** Says what is lost with the object, or that nothing is where a user would wonder. */
export function countsText(loss: Loss): string {
  const { kind, counts, deadLetterExchange: exchange, outlet } = loss;
  if (outlet) {
    const role = kind === 'queue' ? 'deadLetter' : 'alternate';
    return t(`plan.outlets.${role}.${outlet.isDeleted ? 'deleted' : 'cutOff'}`, { name: outlet.name || 'amq.default' });
  }
  const parts = [...MESSAGE_MEASURES, ...OBJECT_MEASURES].flatMap((measure) =>
    counts[measure] ? t(`plan.measures.${measure}`, { count: counts[measure] }) : [],
  );
  const list = loss.isEstimate ? t('plan.about', { list: formatList(parts) }) : formatList(parts);
  return [
    loss.isRemade && t('plan.remade'),
    (kind === 'queue' || kind === 'vhost') && messagesOf(loss) === 0 && t('plan.noMessages'),
    parts.length > 0 &&
      (exchange === undefined
        ? t(loss.fate === 'expiring' ? 'plan.atRisk' : 'plan.lost', { list })
        : t('plan.deadLettered', { list, exchange })),
    loss.isGrowing && t('plan.growing'),
  ]
    .filter(Boolean)
    .join(t('plan.betweenSentences'));
}

/** Counts the messages that go for good, so not those that are dead-lettered or whose queue may yet be used. */
export function messagesLost(losses: readonly Loss[]): number {
  const certain = losses.filter(
    ({ fate, deadLetterExchange }) => fate !== 'expiring' && deadLetterExchange === undefined,
  );
  return certain.reduce((sum, loss) => sum + messagesOf(loss), 0);
}

/** The dialog's title says as much as a line about it would. */
function goesWithoutSaying(loss: Loss): boolean {
  const isBare = loss.isAsked && !loss.isGrowing && messagesOf(loss) === 0;
  return (
    isBare &&
    (['policy', 'connection', 'consumer'].includes(loss.kind) || (loss.kind === 'actor' && loss.fate !== 'deleted'))
  );
}

/** One page reads from cause to effect. Of several, the first has the lost messages, and then the surprises. */
export function worthShowing(losses: readonly Loss[]): Loss[] {
  const weight = (loss: Loss): number => (messagesOf(loss) > 0 || loss.isGrowing ? 2 : Number(!loss.isAsked));
  const shown = losses.filter((loss) => !goesWithoutSaying(loss));
  return shown.length > PAGE_SIZE ? shown.sort((a, b) => weight(b) - weight(a)) : shown;
}
