import {
  exchangeAlias,
  type ExplainRequest,
  type Explanation,
  type FeedMessage,
  type Flow,
  type MapFocus,
  type MessageDetail,
  type ServiceMap,
} from '#broker/contract';
import { t } from '../i18n/index.ts';
import { api, type Url, urlOf } from './client.ts';
import { HttpError } from './http.ts';

/** A canvas draws what a source tells it, and offers only what that source can do. */
export interface Source {
  /** Vhosts of one name in two brokers differ, so what the studio stores for one has this in its key. */
  readonly broker: 'local' | 'remote';
  readonly can: {
    /** It declares, binds, deletes and publishes, and runs built-in clients. */
    readonly edit: boolean;
    /** It pauses, steps and watches, and has faults, a coach and a record of frames. */
    readonly control: boolean;
    /** It shows what its queues hold, and has its objects in Manage. */
    readonly browse: boolean;
    /** It counts every drop and match, and follows messages to their ends until a flood makes it sample. */
    readonly trace: boolean;
    /** What it tells is true now, so the present findings and the built-in clients' statuses apply to it. */
    readonly showPresent: boolean;
  };
  /** Rates are averaged over this many seconds. */
  readonly rateSeconds: number;
  /** Without one, the source is read from the feed that the shell keeps open. */
  feedUrl?(vhost: string): Url<FeedMessage>;
  explain(vhost: string, exchange: string, question: ExplainRequest): Promise<Explanation>;
  message(vhost: string, id: number): Promise<MessageDetail>;
  flow(vhost: string, id: number): Promise<Flow>;
  map(vhost: string, focus: MapFocus): Promise<ServiceMap>;
}

/** A recording tells of its messages and their flows, and has no broker behind it. */
export interface Archive extends Pick<Source, 'message' | 'flow'> {
  readonly can: Pick<Source['can'], 'edit' | 'trace'>;
}

function explainDenial(cause: unknown): never {
  const isDenied = cause instanceof HttpError && cause.status === 403;
  throw isDenied ? new HttpError(403, t('inspector.denied'), { cause }) : cause;
}

export const LOCAL: Source = {
  broker: 'local',
  can: { edit: true, control: true, browse: true, trace: true, showPresent: true },
  rateSeconds: 1,
  explain: (vhost, exchange, body) =>
    api('POST /warren/explain/:vhost/:exchange', { vhost, exchange: exchangeAlias(exchange), body }),
  message: (vhost, id) => api('GET /warren/messages/:vhost/:id', { vhost, id }).catch(explainDenial),
  flow: (vhost, id) => api('GET /warren/flows/:vhost/:id', { vhost, id }).catch(explainDenial),
  map: (vhost, query) => api('GET /warren/map/:vhost', { vhost, query }),
};

export const ATTACHED: Source = {
  broker: 'remote',
  can: { edit: false, control: false, browse: false, trace: false, showPresent: true },
  // RabbitMQ samples its counters about every five seconds, so a rate has to span several of those.
  rateSeconds: 15,
  feedUrl: (vhost) => urlOf('WS /warren/remote/feed/:vhost', { vhost }),
  explain: (vhost, exchange, body) =>
    api('POST /warren/remote/explain/:vhost/:exchange', { vhost, exchange: exchangeAlias(exchange), body }),
  message: (vhost, id) => api('GET /warren/remote/messages/:vhost/:id', { vhost, id }),
  flow: (vhost, id) => api('GET /warren/remote/flows/:vhost/:id', { vhost, id }),
  map: (vhost, query) => api('GET /warren/remote/map/:vhost', { vhost, query }),
};

/** A rewind shows a source's past. Whatever the user does meanwhile still goes to the broker behind it. */
export function rewound(source: Source): Source {
  return { ...source, can: { ...source.can, showPresent: false } };
}
