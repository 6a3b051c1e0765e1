import { type ApiBinding, type ApiConsumer, type DestinationKind, exchangeAlias } from '#broker/contract';
import { href } from '../api/router.ts';
import { t } from '../i18n/index.ts';
import type { Grant } from './users/grant.ts';

export function manageHref(...segments: string[]): string {
  return href(['manage', ...segments]);
}

export function objectHref(kind: DestinationKind, vhost: string, name: string): string {
  return manageHref(`${kind}s`, vhost, exchangeAlias(name));
}

export function bindingHref({ vhost, source, destination_type, destination, properties_key }: ApiBinding): string {
  return manageHref('bindings', vhost, exchangeAlias(source), destination_type, destination, properties_key);
}

export function consumerHref({
  channel_details,
  consumer_tag,
}: Pick<ApiConsumer, 'channel_details' | 'consumer_tag'>): string {
  return manageHref('consumers', channel_details.name, consumer_tag);
}

export function grantHref({ vhost, user, exchange }: Grant): string {
  return manageHref('permissions', vhost, user, ...(exchange === undefined ? [] : [exchangeAlias(exchange)]));
}

export function bindingLabel({ source, destination, routing_key: key }: ApiBinding): string {
  return `${objectLabel(source)} → ${destination}${key && ` (${key})`}`;
}

export function grantLabel({ vhost, user, exchange }: Grant): string {
  return t(exchange === undefined ? 'manage.permissions.vhost.name' : 'manage.permissions.topic.name', {
    user,
    vhost,
    exchange,
  });
}

export function objectLabel(name: string): string {
  return name === '' ? t('manage.exchanges.default') : name;
}

export function channelLabel({ client_name, number }: { client_name: string; number: number }): string {
  return `${client_name} (${number})`;
}
