export const streamProtocol = {
  'missing-stream': {
    title: 'There is no stream `{queue}`',
    why: '`{client}` asked for it in `{method}`. Publishing and subscribing create no stream.',
    fix: 'Create the stream first, or correct the name.',
    variants: {
      'other-type': {
        title: '`{queue}` is a {type} queue, not a stream',
        why: '`{client}` speaks the stream protocol, which sees only streams and tells it that there is none of this name.',
        fix: 'Create a stream of another name, or use this queue over AMQP.',
      },
      super: {
        title: 'There is no super stream `{exchange}`',
        why: '`{client}` asked for it in `{method}`. A super stream is an exchange with a stream bound to it for each partition, and a plain stream of that name is not one.',
        fix: 'Create the super stream first, or correct the name.',
      },
    },
  },
  'nameless-active-consumer': {
    title: 'A single active consumer of `{queue}` has no name',
    why: 'The consumers of a stream that take turns are those that share a name, and `{client}` gave none.',
    fix: 'Give every instance of the consumer the same name.',
  },
  'stream-frame-too-large': {
    title: '`{client}` sent a frame of more than {limit} bytes',
    why: 'The stream protocol does not split a message or a batch over frames, so the connection was closed with nothing of that frame stored. The limit is the lower of `stream.frame_max` and what the client asked for.',
    fix: 'Send smaller messages or batches.',
  },
  'stream-request-refused': {
    title: 'A request of the stream client `{client}` was refused',
    why: 'The protocol tells the client only a code. The reason was: `{reason}`.',
    fix: 'Correct what the reason names.',
  },
};
