export const connecting = {
  'login-refused': {
    title: 'The login as `{user}` was refused',
    why: 'That user exists, and `{client}` gave the wrong password.',
    fix: 'Correct the password, or set a new one under Manage.',
    variants: {
      'no-password': {
        why: 'That user has no password, so no password that `{client}` gives can work.',
        fix: 'Set a password under Manage.',
      },
      'unusable-hash': {
        why: 'That user’s `password_hash` is not a salted hash in RabbitMQ’s format, so no password that `{client}` gives can match it.',
        fix: 'Set a password under Manage.',
      },
    },
  },
  'unknown-user': {
    title: 'There is no user `{user}`',
    why: '`{client}` tried to log in with that name. Tutorials often leave a placeholder login in their code.',
    fix: 'Correct the name, or create the user under Manage and give it permissions in the vhost.',
    over: {
      title: 'There was no user `{user}`',
      fix: 'The user exists now. Run the program again.',
    },
  },
  'guest-from-elsewhere': {
    title: '`guest` can log in only from this machine',
    why: '`{client}` came from {peer}. A container counts as another machine.',
    fix: 'Log in as another user, such as the one that Settings creates when you open Warren to containers or the network.',
  },
  'unknown-mechanism': {
    title: 'There is no login mechanism `{value}`',
    why: '`{client}` asked for it. Warren logs clients in by name and password alone.',
    fix: 'Use `PLAIN`, with a user name and a password.',
  },
  'unknown-vhost': {
    title: 'There is no vhost `{name}`',
    why: '`{client}` logged in and then asked for it. The default vhost is written `/` in a field and `%2F` in a URL.',
    fix: 'Correct the vhost, or create it under Manage, with permissions for the user.',
    variants: {
      mqtt: {
        why: '`{client}` was told that its login is wrong, which is all that MQTT can say. Its vhost is what comes before a colon in its user name, and otherwise the one that is configured.',
      },
    },
    over: {
      title: 'There was no vhost `{name}`',
      fix: 'It exists now. Run the program again.',
    },
  },
  'vhost-down': {
    title: 'Vhost `{name}` was not running',
    why: '`{client}` came while it was stopped or restarting.',
    fix: 'Connect again once it is back.',
  },
  'permission-denied': {
    title: 'User `{user}` was refused `{right}` access to `{name}`',
    why: '`{client}` sent `{method}`, which needs that right, and the user’s `{right}` pattern did not match the name.',
    fix: 'Under Manage, widen the user’s `{right}` pattern to match `{name}`.',
    variants: {
      generated: {
        fix: 'Under Manage, widen the user’s `{right}` pattern to match every name that starts with `amq.gen-`.',
      },
      topic: {
        title: 'User `{user}` was refused the key `{routingKey}` on `{name}`',
        why: '`{client}` sent `{method}`, and the `{right}` pattern of the user’s topic permission on that exchange did not match the key.',
        fix: 'Under Manage, widen the `{right}` pattern of that topic permission to match `{routingKey}`.',
      },
      vhost: {
        title: 'User `{user}` was refused access to vhost `{name}`',
        why: '`{client}` logged in, but the user had no permissions there. Tags such as `administrator` give none.',
        fix: 'Under Manage, give the user permissions in `{name}`.',
      },
    },
    over: { fix: 'The user has that permission now. Run the program again.' },
  },
  'slow-pattern': {
    title: 'A permission’s or policy’s pattern took too long',
    why: 'Warren stopped it on a name that `{client}` used in `{method}`, because every client waits while a pattern runs.',
    fix: 'Rewrite the pattern that the reply names so that it has no repeat inside a repeat, such as `(a+)+`.',
  },
  'tuning-refused': {
    title: '`{client}` asked for a `{argument}` above the broker’s',
    why: 'It answered `connection.tune` with {value}, where 0 means no limit, and a client may only lower what the broker offers.',
    fix: 'Set the client’s `{argument}` to {limit}.',
    variants: {
      'too-low': {
        title: '`{client}` asked for too small a `{argument}`',
        why: 'It answered `connection.tune` with {value}, which is below the protocol’s minimum.',
      },
    },
  },
  'connection-limit': {
    title: 'The broker had reached its limit of {limit|connection|connections}',
    why: '`{client}` opened another, and was refused. One connection can carry many channels.',
    fix: 'Close connections that are no longer used, or raise `connection_max`, and `ranch_connection_max` if that is set.',
    variants: {
      vhost: {
        title: 'Vhost `{name}` had reached its limit of {limit|connection|connections}',
        fix: 'Close connections that are no longer used, or raise the vhost’s `max-connections` limit.',
      },
      user: {
        title: 'User `{user}` had reached its limit of {limit|connection|connections}',
        fix: 'Close connections that are no longer used, or raise the user’s `max-connections` limit.',
      },
    },
  },
  'channel-limit': {
    title: '`{client}` had reached its limit of {limit|channel|channels}',
    why: 'It opened another, so its connection was closed. A channel stays open until it is closed.',
    fix: 'Close channels that are no longer used, or raise `channel_max` in both the broker and the client.',
    variants: {
      user: {
        title: 'User `{user}` had reached its limit of {limit|channel|channels}',
        why: '`{client}` opened another, so its connection was closed. The limit counts the channels of all that user’s connections.',
        fix: 'Close channels that are no longer used, or raise the user’s `max-channels` limit.',
      },
      exhausted: {
        why: 'Its library or the broker refuses the next, and {channels} of them consumed nothing. A channel stays open until it is closed.',
        fix: 'Open one channel and reuse it, or close each one when its work is done.',
      },
    },
  },
  'missed-heartbeats': {
    title: '`{client}` went silent and was disconnected',
    why: 'Nothing came from it for two heartbeat intervals of {heartbeatMs}. A blocked thread, a debugger’s breakpoint or a lost network does this.',
    fix: 'Keep the connection’s thread free to send heartbeats.',
    variants: {
      mqtt: {
        why: 'Nothing came from it for one and a half times its keep-alive of {heartbeatMs}. A blocked thread, a debugger’s breakpoint or a lost network does this.',
        fix: 'Keep the client’s network loop running, so that it can send pings.',
      },
    },
  },
  'tls-to-plain-port': {
    title: 'A client spoke TLS to the plain port',
    why: 'A TLS handshake came from {peer} on port {port}, which is for `amqp://`.',
    fix: 'Use `amqps://` with port {amqps}, or `amqp://` with port {amqp}.',
    variants: {
      off: { fix: 'Use `amqp://` with port {amqp}, since TLS is not running here.' },
    },
  },
  'plain-to-tls-port': {
    title: 'A client sent plain text to the TLS port',
    why: 'Unencrypted bytes came from {peer} on port {port}, which is for `amqps://`.',
    fix: 'Use `amqp://` with port {amqp}, or `amqps://` with port {amqps}.',
  },
  'amqp-to-http-port': {
    title: 'An AMQP client dialled the studio’s port',
    why: 'An AMQP header came from {peer} on port {port}, which serves the studio and the HTTP API.',
    fix: 'Point the client at port {amqp}.',
  },
  'http-to-amqp-port': {
    title: 'A browser or HTTP client dialled the AMQP port',
    why: 'An HTTP request came from {peer} on port {port}, which only speaks AMQP.',
    fix: 'Use port {http} for the studio and the API.',
    variants: {
      off: { fix: 'Use an AMQP client, since this broker serves no HTTP.' },
    },
  },
  'tls-handshake': {
    title: 'A TLS handshake ended early',
    why: 'The handshake with {peer} did not finish. A client gives up there if it does not trust the certificate, or dialled a name that the certificate lacks.',
    fix: 'Load `{caFile}` as the CA, and dial one of {names}.',
    variants: {
      'own-certificate': {
        fix: 'Load the CA that issued the certificate in `ssl_options.certfile`, and dial one of {names}.',
      },
      'client-certificate': {
        title: 'A client’s certificate was missing or refused',
        why: 'The configuration has Warren check clients’ certificates, and {peer} gave none that passed.',
        fix: 'Give the client a valid certificate from the CA in `ssl_options.cacertfile`.',
      },
      'nothing-shared': {
        why: '{peer} offered no TLS version or cipher that Warren allows.',
        fix: 'Let the client use TLS 1.2 and 1.3 with their usual ciphers, unless `ssl_options` names others.',
      },
    },
  },
  'unknown-protocol': {
    title: 'An unknown protocol came to port {port}',
    why: 'The first bytes from {peer} were of no protocol that Warren speaks.',
    fix: 'Use a client and a port from the Connect page.',
  },
  'amqp-1-0': {
    title: 'An AMQP 1.0 client skipped the login',
    why: 'The client at {peer} opened AMQP 1.0 without SASL, the step in which it logs in. As in RabbitMQ 4, that step is not optional. Many clients leave it out when they have no user name.',
    fix: 'Give the client a user name and a password.',
  },
};
