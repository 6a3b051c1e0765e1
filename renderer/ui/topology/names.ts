import { type BindingView, type ExchangeView, valueText } from '#broker/contract';
import { t } from '../../i18n/index.ts';

export function exchangeLabel(name: string): string {
  return name === '' ? t('live.defaultExchange') : name;
}

/** A message that came by HTTP has no named publisher. */
export function senderLabel(clientName: string | null): string {
  return clientName ?? t('live.httpSender');
}

/** A binding is labelled with its key, or on a headers exchange with its headers. */
export function bindingLabel(binding: Pick<BindingView, 'routingKey' | 'arguments'>, exchangeType?: string): string {
  if (exchangeType === 'fanout' && binding.routingKey === '') return t('live.everyMessage');
  if (exchangeType !== 'headers') return binding.routingKey === '' ? '""' : binding.routingKey;
  const { 'x-match': mode = 'all', ...headers } = binding.arguments;
  const pairs = Object.entries(headers).map(([name, value]) => `${name}=${valueText(value)}`);
  return pairs.length === 0 ? valueText(mode) : pairs.join(valueText(mode).startsWith('any') ? ' | ' : ' & ');
}

/** A delayed exchange routes as another type does. */
export function routingType(exchange: ExchangeView | undefined): string | undefined {
  return exchange?.type === 'x-delayed-message'
    ? valueText(exchange.arguments['x-delayed-type'] ?? '')
    : exchange?.type;
}
