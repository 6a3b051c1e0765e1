/** The English for what the broker refused. `describeFinding` explains the template syntax. */
export const errorWords = {
  'queue-mismatch': {
    title: 'Queue `{queue}` already exists, and its `{field}` differs',
    why: 'Declaring a queue checks it and never changes it. `{client}` asked for different settings, so its channel was closed.',
    fix: 'Declare it as it is, use another name, or delete it first, which would lose {messages|message|messages}.',
  },
  'exchange-mismatch': {
    title: 'Exchange `{exchange}` already exists, and its `{field}` differs',
    why: 'Declaring an exchange checks it and never changes it. `{client}` asked for different settings, so its channel was closed.',
    fix: 'Declare it as it is, use another name, or delete it first, which would remove {bindings|binding|bindings}.',
  },
  'text-for-number': {
    title: '`{argument}` must be a number, and was text',
    why: '`{client}` declared queue `{queue}` with the string `{value}`. The broker does not convert text or read units.',
    fix: 'Pass a plain integer. Times are in milliseconds.',
  },
  'invalid-expiration': {
    title: 'The `expiration` of a message is not a number of milliseconds',
    why: '`{client}` published with an `expiration` that is not only digits. It takes no unit and no sign.',
    fix: 'Send milliseconds as a string of digits: `"5000"` for five seconds.',
  },
  'double-ack': {
    title: 'Delivery {tag} was settled twice',
    why: '`{client}` had already acked or rejected it on channel {channel}. Some frameworks ack for you when the handler returns.',
    fix: 'Settle each delivery once: remove your own ack, or turn the framework’s off.',
  },
  'ack-with-auto-ack': {
    title: 'Delivery {tag} was acked, but the consumer uses auto-ack',
    why: '`noAck` or `autoAck` set to true means “expect no acks”. {delivered|message|messages} had already left queue `{queue}` for `{client}`, handled or not.',
    fix: 'Turn auto-ack off, or remove the ack.',
  },
  'ack-on-wrong-channel': {
    title: 'Channel {channel} never delivered tag {tag}',
    why: 'Delivery tags count from 1 on each channel, and end with it. `{client}` used a tag from another channel, or from before it reconnected.',
    fix: 'Ack on the channel that the message arrived on.',
  },
  'ack-timeout': {
    title: 'A delivery from `{queue}` was not acked in time',
    why: '`{client}` held it for {heldMs}, so the broker ended its consumer and took the message back.',
    fix: 'Ack sooner, or raise `consumer_timeout` or the queue’s `x-consumer-timeout`.',
  },
  'missing-exchange': {
    title: 'There is no exchange `{exchange}`',
    why: '`{client}` used it in `{method}`, so its channel was closed. A publisher hears of this only later, and a short script may exit with no error.',
    fix: 'Declare the exchange first, or correct its name.',
  },
  'missing-queue': {
    title: 'There is no queue `{queue}`',
    why: '`{client}` used it in `{method}`, so its channel was closed. Only `queue.declare` makes a queue.',
    fix: 'Declare the queue before using it. Declaring it in both the producer and the consumer is safe.',
  },
  'exclusive-queue': {
    title: 'Queue `{queue}` belongs to `{owner}`',
    why: 'It was declared exclusive, so no other connection may use it, and `{client}` tried to.',
    fix: 'Stop its owner, drop `exclusive`, or declare with an empty name so that each client gets a queue of its own.',
  },
  'exclusive-mismatch': {
    title: 'Queue `{queue}` already exists, and its `exclusive` differs',
    why: 'Declaring a queue checks it and never changes it, and `{client}` asked for the opposite setting.',
    fix: 'Declare it as it is, or use another name.',
  },
  'exclusive-consumer': {
    title: 'Queue `{queue}` cannot be shared with an exclusive consumer',
    why: '`{owner}` is consuming from it, and either that consumer or the one from `{client}` asked to be the only one.',
    fix: 'Stop the other consumer, or drop `exclusive`. For a standby, use `x-single-active-consumer`.',
  },
  'default-exchange': {
    title: 'The default exchange cannot be declared, bound or deleted',
    why: '`{client}` named it in `{method}`. Every queue is already bound to it by its own name.',
    fix: 'Remove that call and publish to `""` with the queue’s name as the key, or declare an exchange of your own.',
  },
  'reserved-name': {
    title: 'The name `{name}` is reserved',
    why: 'Names that start with `amq.` belong to the broker, and `{client}` used one in `{method}`.',
    fix: 'Choose another name. For a generated queue name, declare with an empty one.',
  },
  'unknown-exchange-type': {
    title: 'There is no exchange type `{type}`',
    why: '`{client}` asked for it when declaring `{exchange}`. Types are written in lower case.',
    fix: 'Use `direct`, `fanout`, `topic` or `headers`.',
  },
  'transaction-with-confirms': {
    title: 'A channel cannot use both transactions and confirms',
    why: '`{client}` turned one on and then asked for the other on channel {channel}.',
    fix: 'Keep one. Confirms alone are faster, and are what most programs need.',
  },
  'missed-heartbeats': {
    title: '`{client}` went silent and was disconnected',
    why: 'Nothing came from it for two heartbeat intervals of {heartbeatMs}. A blocked thread, a debugger’s breakpoint or a lost network does this.',
    fix: 'Keep the connection’s thread free to send heartbeats, and reconnect when the connection drops.',
  },
  'login-refused': {
    title: 'The login as `{user}` was refused',
    why: 'That user exists, and `{client}` gave the wrong password.',
    fix: 'Correct the password, or set a new one under Manage. The Connect page has a URL that works.',
  },
  'unknown-user': {
    title: 'There is no user `{user}`',
    why: '`{client}` tried to log in with that name. Tutorials often leave a placeholder login in their code.',
    fix: 'Use the URL on the Connect page, or create the user under Manage.',
  },
  'guest-from-elsewhere': {
    title: '`guest` can log in only from this machine',
    why: '`{client}` came from {peer}. A container counts as another machine.',
    fix: 'Log in as another user. Settings creates one when you open Warren to containers or the network.',
  },
  'unknown-vhost': {
    title: 'There is no vhost `{name}`',
    why: '`{client}` logged in and then asked for it. The default vhost is written `/` in a field and `%2F` in a URL.',
    fix: 'Correct the vhost, or create it under Manage.',
  },
  'permission-denied': {
    title: 'User `{user}` is not allowed to do that',
    why: '`{client}` sent `{method}`, which its permissions in the vhost do not cover.',
    fix: 'Under Manage, give the user configure, write and read patterns that match the names it uses.',
  },
  'tls-to-plain-port': {
    title: 'A client spoke TLS to the plain port',
    why: 'A TLS handshake came from {peer} on the port for `amqp://`.',
    fix: 'Use the TLS port with `amqps://` (5671 by default), or `amqp://` with this one.',
  },
  'plain-to-tls-port': {
    title: 'A client spoke plain AMQP to the TLS port',
    why: 'Unencrypted bytes came from {peer} on the port for `amqps://`.',
    fix: 'Use the plain port with `amqp://` (5672 by default), or `amqps://` with this one.',
  },
  'amqp-to-http-port': {
    title: 'An AMQP client dialled the studio’s port',
    why: 'An AMQP header came from {peer} on the port that serves the studio and the HTTP API.',
    fix: 'Point the client at the AMQP port (5672 by default). The Connect page has the URL.',
  },
  'http-to-amqp-port': {
    title: 'A browser or HTTP client dialled the AMQP port',
    why: 'An HTTP request came from {peer} on the port that only speaks AMQP.',
    fix: 'Use the HTTP port (15672 by default) for the studio and the API.',
  },
  'tls-handshake': {
    title: 'A TLS handshake ended early',
    why: 'The client at {peer} gave up before it finished. Most often it does not trust Warren’s certificate, or dialled a name that the certificate lacks.',
    fix: 'Load `tls/ca.pem` from the data directory as the CA, and dial `localhost`. The Connect page has the line for each language.',
  },
  'unknown-protocol': {
    title: 'Something other than AMQP 0-9-1 came to the AMQP port',
    why: 'The first bytes from {peer} were not its protocol header. MQTT, STOMP and RabbitMQ’s stream protocol are not spoken here.',
    fix: 'Use an AMQP 0-9-1 client. The Connect page has a snippet for each language.',
  },
  'amqp-1-0': {
    title: 'A client spoke AMQP 1.0',
    why: 'The client at {peer} uses AMQP 1.0, which despite its name is a different protocol from AMQP 0-9-1.',
    fix: 'Use a 0-9-1 client: amqplib for Node, pika for Python, `com.rabbitmq:amqp-client` for Java, amqp091-go for Go.',
  },
  'direct-reply-to': {
    title: 'Direct reply-to was used out of order',
    why: '`amq.rabbitmq.reply-to` works only on a channel that is already consuming from it with auto-ack, and channel {channel} of `{client}` was not.',
    fix: 'Consume from it first, with auto-ack, on the same channel that publishes the request.',
  },
  'wrong-user-id': {
    title: 'The `user_id` of a message is not the login',
    why: 'The broker checks `user_id` against the connection’s user, and `{client}` is logged in as `{user}`.',
    fix: 'Leave `user_id` out, and put your application’s user in a header.',
  },
  'message-too-large': {
    title: 'A message was over the size limit',
    why: '`{client}` published a body larger than `max_message_size`, so its channel was closed.',
    fix: 'Store large data elsewhere and send a reference to it.',
  },
  'publisher-blocked': {
    title: '`{client}` is blocked from publishing',
    why: 'The `{alarm}` alarm is on, so the broker has stopped reading from publishers. Their calls hang until it clears.',
    fix: 'Consume or purge the largest queues, or free disk space. If you raised the alarm as a fault, clear it.',
  },
  'channel-error': {
    title: 'The broker closed channel {channel} of `{client}`',
    why: 'It refused `{method}`. The connection is still open, but nothing more works on that channel.',
    fix: 'Correct what the reply names, and open a new channel. The Wire tab shows the frames that led to it.',
  },
  'connection-error': {
    title: 'The broker closed the connection of `{client}`',
    why: 'It sent something that the protocol does not allow at that point, or went past a limit.',
    fix: 'Correct what the reply names, and reconnect. One channel shared between threads is a common cause.',
  },
};
