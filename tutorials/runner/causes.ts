import { receiverOf, type Delivery, type Trail } from './trail.ts';

/** This is above any prefetch that a lesson uses, and bounds the search that each publish costs. */
const DELIVERIES_KEPT = 300;
/** A learner's program may publish on another connection than it consumes on, so their deliveries share one list. */
const OUTSIDE = 'outside';

interface Work {
  trail: Trail;
  delivery: Delivery;
  client: string;
  hasEffect: boolean;
}

function compare(a: number[], b: number[]): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

/**
 * Infers which delivery a client was working on when it published. A body that contains the delivered one settles it.
 * Otherwise it is the oldest delivery that the client still holds and that has had no effect, or else its latest.
 */
export class Causes {
  readonly #work = new Map<string, Work[]>();

  delivered(trail: Trail, delivery: Delivery): void {
    const client = receiverOf(delivery);
    if (!client) return;
    const key = client.actor === null ? OUTSIDE : client.id;
    const list = this.#work.get(key) ?? [];
    this.#work.set(key, list);
    if (list.push({ trail, delivery, client: client.id, hasEffect: false }) > DELIVERIES_KEPT) list.shift();
  }

  published(effect: Trail): void {
    const { sender } = effect;
    if (!sender) return;
    const ranked = (this.#work.get(sender.actor === null ? OUTSIDE : sender.id) ?? []).flatMap((work) => {
      const { trail, delivery, client, hasEffect } = work;
      const quoted = effect.body.includes(trail.body) ? trail.body.length : 0;
      if (quoted === 0 && client !== sender.id) return [];
      const isOpen = !hasEffect && (delivery.autoAck || !trail.endOf(delivery));
      const rank = [quoted, Number(client === sender.id), Number(isOpen), delivery.position * (isOpen ? -1 : 1)];
      return { work, rank };
    });
    const best = ranked.sort((a, b) => compare(b.rank, a.rank))[0]?.work;
    if (!best) return;
    best.hasEffect = true;
    effect.cause = { trail: best.trail, delivery: best.delivery };
    best.trail.effects.push(effect);
  }

  clear(): void {
    this.#work.clear();
  }
}
