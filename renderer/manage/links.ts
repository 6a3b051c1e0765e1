import { exchangeAlias, type DestinationType } from '#broker/contract';
import { href } from '../api/router.ts';
import { t } from '../i18n/index.ts';

export function manageHref(...segments: string[]): string {
  return href(['manage', ...segments]);
}

export function objectHref(kind: DestinationType, vhost: string, name: string): string {
  return manageHref(`${kind}s`, vhost, exchangeAlias(name));
}

export function objectLabel(name: string): string {
  return name === '' ? t('manage.exchanges.default') : name;
}

export function channelLabel({ client_name, number }: { client_name: string; number: number }): string {
  return `${client_name} (${number})`;
}
