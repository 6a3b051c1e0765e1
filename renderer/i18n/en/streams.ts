export const streams = {
  publishers: 'Stream protocol publishers',
  subscriptions: 'Stream protocol subscriptions',
  noPublishers: 'No stream client publishes here. The Connect page has programs that do.',
  noSubscriptions: 'No stream client reads this. The Connect page has programs that do.',
  offsets: 'Stored offsets',
  writers: 'Last publishing ids',
  published: 'Published',
  confirmed: 'Confirmed',
  errored: 'Refused',
  consumed: 'Delivered',
  offset: 'Offset',
  lag: 'Behind by',
  credit: 'Credit, in chunks',
  state: 'State',
  status: { up: 'Reading', single_active: 'The active one', waiting: 'Standing by' },
};

declare module '../catalogue.ts' {
  interface Catalogue {
    streams: typeof streams;
  }
}
