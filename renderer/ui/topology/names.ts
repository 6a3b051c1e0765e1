import { type BindingView, type ExchangeView, valueText } from '#broker/contract';
import { t } from '../../i18n/index.ts';

export function exchangeLabel(name: string): string {
  return name === '' ? t('live.defaultExchange') : name;
}

/** The publisher of a message, which has no name when it came by HTTP. */
export function senderLabel(clientName: string | null): string {
  return clientName ?? t('live.httpSender');
}

/** What a binding asks of a message: its key, or for a headers exchange its headers. */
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
