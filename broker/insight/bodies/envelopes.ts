import type { DecodedBody, Json } from '../../contract/index.ts';
import type { Hints } from './hints.ts';

type JsonObject = Record<string, Json>;
type Opened = Required<Pick<DecodedBody, 'value' | 'typeName'>> & { format: 'celery' | 'masstransit' };

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function celery(value: Json, { headers }: Hints): Opened | undefined {
  // The first protocol has all of a task in the body.
  if (isObject(value) && typeof value.task === 'string' && 'id' in value && 'args' in value && 'kwargs' in value)
    return { format: 'celery', typeName: value.task, value };
  const [task, id] = [headers.get('task'), headers.get('id')];
  if (task === undefined || id === undefined || !Array.isArray(value) || value.length !== 3) return undefined;
  const [args, kwargs, embed] = value;
  if (!Array.isArray(args) || !isObject(kwargs)) return undefined;
  const following = Object.entries(isObject(embed) ? embed : {}).filter(([, part]) => part !== null);
  return { format: 'celery', typeName: task, value: { task, id, args, kwargs, ...Object.fromEntries(following) } };
}

function massTransit(value: Json): Opened | undefined {
  if (!isObject(value) || value.message === undefined || !Array.isArray(value.messageType)) return undefined;
  const [urn] = value.messageType;
  if (typeof urn !== 'string' || !urn.startsWith('urn:message:')) return undefined;
  // What the app sent comes before what the framework added.
  return {
    format: 'masstransit',
    typeName: urn.slice('urn:message:'.length),
    value: { message: value.message, ...value },
  };
}

export function openEnvelope(value: Json, hints: Hints): Opened | undefined {
  return celery(value, hints) ?? massTransit(value);
}
