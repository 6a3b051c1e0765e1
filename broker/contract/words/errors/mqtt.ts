export const mqtt = {
  'client-id-taken': {
    title: 'Two connections used the client id `{name}`',
    why: 'An id belongs to one connection at a time, so the older one, from {peer}, was closed. Two clients that both reconnect push each other out for ever. Once is harmless if the same device came back before its old connection had timed out.',
    fix: 'Give each client an id of its own.',
  },
  'mqtt-qos-2': {
    title: '`{client}` published with QoS 2',
    why: 'RabbitMQ has only QoS 0 and 1. Under MQTT 5 it says so in its CONNACK, and disconnects a client that goes higher.',
    fix: 'Publish with QoS 1, and make the receiver safe against duplicates.',
    variants: {
      will: {
        title: 'The will of `{client}` has QoS 2',
        why: 'RabbitMQ has only QoS 0 and 1, so under MQTT 5 the connection was refused.',
        fix: 'Give the will QoS 1.',
      },
      older: {
        why: 'RabbitMQ has only QoS 0 and 1. Before MQTT 5 it takes the message as QoS 1 and answers with a PUBACK, while many clients wait for a PUBREC that never comes.',
      },
    },
  },
  'invalid-client-id': {
    title: 'An MQTT client’s id was refused',
    why: 'A session is found again by its client id, which is part of its queues’ names. {peer} gave none for a persistent session, or one that a name cannot hold.',
    fix: 'Give the client an id of at most 233 bytes, on one line.',
  },
  'login-missing': {
    title: '`{client}` gave no complete login',
    why: 'It gave a user name or a password without the other, or neither while the configuration allows no anonymous login.',
    fix: 'Give both a user name and a password.',
  },
  'mqtt-bad-packet': {
    title: 'A packet from `{client}` broke the rules of MQTT',
    why: 'Its connection was closed, because {reason}.',
    fix: 'Correct that packet, with the last ones in the Wire tab as a guide.',
  },
  'mqtt-limit': {
    title: 'A packet from `{client}` went past a limit',
    why: 'Its connection was closed, because {reason}.',
    fix: 'Keep within that limit.',
    variants: {
      retained: {
        title: 'There was no room for a retained message from `{client}`',
        fix: 'Clear a retained message by publishing an empty one to its topic, or publish without the retain flag.',
      },
    },
  },
  'wrong-port': {
    title: 'A client spoke {spoken} to the port for {listener}',
    why: 'Its first bytes came from {peer} on port {port}. Each protocol has a port of its own, and another for TLS or a WebSocket.',
    fix: 'Point the client at port {rightPort}, which is for {right}.',
    variants: {
      off: {
        why: 'Its first bytes came from {peer} on port {port}. Each protocol has a port of its own, and the one for {right} is not open.',
        fix: 'Turn on `{plugin}` in Settings and use the port shown there.',
      },
      'no-tls': {
        why: 'A TLS handshake came from {peer} on port {port}, and Warren has no TLS port for that protocol.',
        fix: 'Connect without TLS.',
      },
    },
  },
};
