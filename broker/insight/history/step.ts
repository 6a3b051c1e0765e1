import type { Crossing, JourneyStep, MessageSummary, Route as RouteView } from '../../contract/index.ts';
import type { RouteRecord } from '../../core/index.ts';

/** A route as it was. All the messages that took it share one, whatever their keys and headers. */
export interface Way {
  /** It is unique in its vhost. */
  serial: number;
  record: RouteRecord;
  view: RouteView;
  /** These delayed exchanges took the message. */
  delayedIn: string[];
}

type Shared<Event> = Event extends unknown
  ? Omit<Event, 'at' | 'message' | 'summary' | 'route' | 'deliveryTag'>
  : never;

/** What is said of a step, less all that differs from one message to the next. */
export type StepEvent = Shared<JourneyStep>;

/** Something that happens to messages. One object stands for it in the journeys of them all. */
export interface Step {
  event: StepEvent;
  way: Way | undefined;
  /** A stream's copy stays where it is, whoever reads it. */
  isInStream: boolean;
  /** It is false if the copies that its way makes are only counted. */
  isFollowed: boolean;
  /** Only stories show this, and it is there only if another protocol than 0-9-1 had a part. */
  crossing?: Crossing;
}

/** A step, as one message took it. */
export interface TakenStep {
  step: Step;
  at: number;
  /** It is a delivery's tag, the place of a dead letter's headers, or 1 for a mandatory publish. */
  detail: number;
}

const NO_ROUTE: RouteView = { hops: [], queues: [], outcome: 'dropped' };

export const stepOf = (event: StepEvent, way?: Way, isInStream = false): Step => ({
  event,
  way,
  isInStream,
  isFollowed: true,
});

/** Whether a step leaves a copy ready in a queue: one that has been delivered from there before, or a new one. */
export function makesReady({ event, way }: Step, queue: string, isAgain: boolean): boolean {
  if (isAgain) return event.type === 'requeued' && event.queue === queue;
  return event.type === 'moved' ? event.to === queue : (way?.view.queues.includes(queue) ?? false);
}

/** A publish that is given no `summary` must get one before anyone sees it. */
export function eventOf(message: number, { step, at, detail }: TakenStep, summary?: MessageSummary): JourneyStep {
  const { event, way } = step;
  const route = way?.view ?? NO_ROUTE;
  switch (event.type) {
    case 'published':
      return { type: event.type, message, summary: summary as MessageSummary, route, at };
    case 'delivered':
      return Object.assign({ type: event.type, message, deliveryTag: detail, at }, event);
    case 'released':
    case 'dead-lettered':
      return Object.assign({ type: event.type, message, route, at }, event);
    default:
      return Object.assign({ type: event.type, message, at }, event);
  }
}
