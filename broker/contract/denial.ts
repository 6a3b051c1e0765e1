/** What a login lacks for a request, for the studio to put into the user's language. */
export type Denial =
  | { needs: 'permission'; right: string; kind: 'queue' | 'exchange'; name: string }
  | { needs: 'topic-permission'; right: string; name: string; key: string }
  | { needs: 'whole-vhost'; vhost: string }
  | { needs: 'lesson' };
