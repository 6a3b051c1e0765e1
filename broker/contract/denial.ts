import type { DestinationKind } from './topology.ts';

/** A denial names what a login lacks, so that the studio can say it in the user's language. */
export type Denial =
  | { needs: 'permission'; right: string; kind: DestinationKind; name: string }
  | { needs: 'topic-permission'; right: string; name: string; key: string }
  | { needs: 'whole-vhost'; vhost: string };
