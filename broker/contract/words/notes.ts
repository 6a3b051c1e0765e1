import { amqp10Notes } from './amqp10.ts';

export const noteWords = {
  ...amqp10Notes,
  'misspelt-argument': {
    title: 'The argument `{argument}` does nothing',
    why: 'The broker accepts arguments that it does not know, and ignores them. `{client}` probably meant `{meant}`.',
    fix: 'Correct the spelling, then delete `{name}`, which loses what it holds, and declare it again.',
  },
  'never-acks': {
    title: '`{client}` has not acked anything from `{queue}`',
    why: 'It has held {held|message|messages} for {heldMs}, and its prefetch lets it have no more. Slow work looks the same.',
    fix: 'Ack each message when its work is done.',
    variants: {
      'no-prefetch': {
        why: 'It holds {held|message|messages}, the oldest for {heldMs}, and the queue keeps them all until they are acked. Slow work looks the same.',
      },
      uncommitted: {
        title: '`{client}` has not committed its acks for `{queue}`',
        why: 'Its channel is in transaction mode, where an ack counts only once it is committed, so it has held {held|message|messages} for {heldMs}.',
        fix: 'Call `tx.commit` after acking.',
      },
    },
    over: {
      title: '`{client}` left without acking anything from `{queue}`',
      why: 'It had held {held|message|messages} for at least {heldMs}. Slow work looks the same.',
    },
  },
  hoarding: {
    title: '`{client}` held {held|message|messages} while `{idle}` had none',
    why: 'It consumed from `{queue}` with no prefetch, which is what 0 means, so it was handed messages however busy it was.',
    fix: 'Set a prefetch before consuming: 1 for slow tasks.',
  },
  'prefetch-too-late': {
    title: 'The prefetch of {prefetch} came too late for `{queue}`',
    why: '`{client}` set it after it began consuming. A prefetch binds only the consumers that start afterwards.',
    fix: 'Call `basic.qos` before `basic.consume`.',
  },
  'prefetch-with-auto-ack': {
    title: 'The prefetch of {prefetch} does nothing under auto-ack',
    why: 'Prefetch limits unacked messages, and `{client}` consumed from `{queue}` with auto-ack, which never leaves any.',
    fix: 'Turn auto-ack off, and ack after the work.',
  },
  'auto-ack-crash': {
    title: '`{client}` vanished soon after auto-ack deliveries',
    why: 'Its socket dropped without a close. It had just taken {delivered|message|messages} from `{queue}`, and under auto-ack a message is gone once it is sent, handled or not.',
    fix: 'Turn auto-ack off and ack after the work, so that unfinished messages come back.',
  },
  'wildcard-in-word': {
    title: 'The wildcard in `{routingKey}` is an ordinary character',
    why: '`*` and `#` are wildcards only as whole words between dots, so in this binding to `{exchange}` that word matches only itself.',
    fix: 'Put a dot between the word and the wildcard, as in `china.*`, and publish keys with a dot there too.',
  },
  'wildcard-on-direct': {
    title: '`{routingKey}` is not a pattern on a direct exchange',
    why: 'Exchange `{exchange}` compares keys exactly. Only a topic exchange reads `*` and `#`.',
    fix: 'Use a topic exchange, or bind each key by name.',
  },
  'ignored-header': {
    title: 'The binding ignores its header `{header}`',
    why: 'Exchange `{exchange}` leaves names that start with `x-` out of the match, so its value makes no difference.',
    fix: 'Remove this binding, then bind with another name for the header, or with `x-match` set to `all-with-x` or `any-with-x`.',
  },
  'bindings-add-up': {
    title: 'Queue `{queue}` is still bound with `{oldKey}`',
    why: '`{client}` bound it to `{exchange}` with `{routingKey}`. Bindings add up, and the one that `{creator}` last declared at {declaredAt} routes as before.',
    fix: 'If the new key was meant to replace the old one, unbind the old one.',
  },
  'shared-queue': {
    title: '{consumers} consumers share `{queue}`',
    why: 'Each message goes to only one of them. That is how a work queue shares its work.',
    fix: 'If each should get every message, give each a queue of its own and bind them all to one fanout exchange.',
  },
  'transient-messages': {
    title: '{surviving} of {messages|message|messages} in `{queue}` would survive a restart',
    why: 'The queue is durable, but that keeps only the messages that were published as persistent.',
    fix: 'Publish with `delivery_mode` 2.',
  },
  'missing-dead-letter-exchange': {
    title: 'The dead-letter exchange `{exchange}` does not exist',
    why: 'Queue `{queue}` names it, and until it exists that queue’s dead letters have nowhere to go.',
    fix: 'Declare the exchange, and bind a queue to it.',
    variants: {
      reserved: { fix: 'Name another exchange, since none that starts with `amq.` can be declared.' },
    },
  },
  'priority-ignored': {
    title: 'Queue `{queue}` ignores priorities',
    why: 'Its messages carry different priorities, but it was declared without `x-max-priority`, so they leave in the order they came.',
    fix: 'Declare a new queue with `x-max-priority`.',
  },
  'closed-after-consume': {
    title: '`{client}` closed {afterMs} after it began consuming',
    why: 'It received nothing from `{queue}`. In most clients consuming returns at once, so a program can reach its end, or that of a `try`-with-resources block, without waiting.',
    fix: 'Keep the channel and the connection open for as long as you want messages.',
  },
  'passive-probe': {
    title: '`{client}` checked for `{name}`, which did not exist',
    why: 'A passive declare asks whether something exists, and the answer “no” closes the channel.',
    fix: 'If that was meant, open a new channel and carry on. To create it, declare without `passive`.',
    variants: {
      reserved: { fix: 'If that was meant, open a new channel and carry on.' },
    },
  },
  'transient-queue': {
    title: 'RabbitMQ 4.3 would refuse queue `{queue}`',
    why: 'It is neither durable nor exclusive. That works here, but RabbitMQ 4.3 closes the connection by default.',
    fix: 'Delete it, and declare it durable, or exclusive.',
  },
  'small-frame-max': {
    title: 'RabbitMQ 4.1 and later would refuse `{client}`',
    why: 'It asked for a `frame_max` of {frameMax}. That works here, but their minimum is 8192.',
    fix: 'Raise its `frame_max` to 8192 or more, or upgrade the client (amqplib to 0.10.7 or later).',
  },
  'global-prefetch': {
    title: '`{client}` uses a global prefetch',
    why: 'Here it limits the whole channel. RabbitMQ 4.3 treats it as a limit for each consumer.',
    fix: 'Set the prefetch with `global` false.',
  },
  'plugin-exchange': {
    title: 'Exchange `{exchange}` needs a plugin on RabbitMQ',
    why: 'The type `{type}` is built in here, and stock RabbitMQ refuses it.',
    fix: 'Enable `{plugin}` there.',
    variants: {
      archived: {
        title: 'RabbitMQ 4.3 would refuse exchange `{exchange}`',
        why: 'The type `{type}` is built in here. On RabbitMQ it came from a plugin, which is archived.',
        fix: 'Delete the exchange, and publish to a queue with `x-message-ttl` and `x-dead-letter-exchange` that nobody consumes.',
      },
    },
  },
  'java-serialised': {
    title: '`{client}` sends Java-serialised objects',
    why: 'A body holds a serialised `{javaClass}`, which only Java with the same classes can read. It is Spring AMQP’s default.',
    fix: 'Send JSON, in Spring by setting a JSON message converter.',
  },
  'misplaced-argument': {
    title: 'The argument `{argument}` does nothing here',
    why: 'It is an argument of queues. `{client}` gave it to exchange `{exchange}`, which accepts and ignores it.',
    fix: 'Pass it when declaring the queue, which must be deleted first if it exists.',
    variants: {
      binding: {
        why: 'It is an argument of queues. `{client}` gave it to a binding of `{queue}`, where it sets nothing.',
      },
      header: {
        why: 'It is an argument of queues. `{client}` put it in a message’s headers, which the broker passes on and does not act on.',
        fix: 'Set the message’s `expiration` property instead.',
      },
      queue: {
        why: 'It is an argument of exchanges. `{client}` gave it to queue `{queue}`, which accepts and ignores it.',
        fix: 'Pass it when declaring the exchange, which must be deleted first if it exists.',
      },
    },
  },
  'delay-ignored': {
    title: 'The `x-delay` header delays nothing on `{exchange}`',
    why: 'Only an `x-delayed-message` exchange reads it, so what `{client}` published was routed at once.',
    fix: 'Publish to a queue with `x-message-ttl` and no consumer, whose dead letters go to the real queue.',
  },
  'stopped-acking': {
    title: '`{client}` has stopped acking messages from `{queue}`',
    why: 'It settled some, but for {heldMs} its prefetch has been filled by {held|message|messages}, and it gets no more. Slow work looks the same.',
    fix: 'Ack or reject on every path through the handler, including when it fails.',
    over: {
      title: '`{client}` stopped acking messages from `{queue}` before it left',
      why: 'It settled some, and then its prefetch was filled by {held|message|messages} for at least {heldMs}. Slow work looks the same.',
    },
  },
  'unlimited-prefetch': {
    title: '`{client}` was handed {held|message|messages} from `{queue}` before it had acked them',
    why: 'It consumed with no prefetch, which is what 0 means. Unacked messages fill its memory, and a consumer that starts later cannot take them.',
    fix: 'Set a prefetch before consuming: 1 for one at a time.',
  },
  'stream-starts-at-end': {
    title: '`{client}` did not get the {messages|message|messages} already in `{queue}`',
    why: 'It consumed with no `x-stream-offset`, and a stream then delivers only what is published afterwards.',
    fix: 'To read them, consume with `x-stream-offset` set to `first`.',
    variants: {
      link: {
        why: 'Its link named no offset, and a stream then delivers only what is published afterwards.',
        fix: 'To read them, set the filter `rabbitmq:stream-offset-spec` to `first`.',
      },
      next: {
        why: 'It subscribed at `next`, as stream clients do unless they are told otherwise, and so gets only what is published afterwards.',
        fix: 'To read them, subscribe from `first`, or from an offset that it has stored.',
      },
    },
  },
  'repeats-dropped': {
    title: '`{queue}` dropped {count|publish|publishes} of `{client}` as already stored',
    why: 'The publisher is named `{reference}` and sent the id {id}, but that name had reached {highest}. Such a publish is confirmed and not stored. That is right for a message sent again, and loses a new one from a program that counts from the start on each run.',
    fix: 'For new messages, ask for the last publishing id and count on from there, or publish with no name.',
  },
  'busy-polling': {
    title: 'Queue `{queue}` was polled {polls} times within seconds while it was empty',
    why: '`{client}` called `basic.get` in a loop, and each call is a round trip to the broker.',
    fix: 'Use `basic.consume`, and the broker sends each message as it arrives.',
  },
  'retry-loop': {
    title: 'A message has gone round through `{queue}` {laps} times',
    why: 'Each time it was rejected, dead-lettered and led back. The broker puts no limit on such a circle, and no delivery limit counts it.',
    fix: 'Read `count` in its `x-death` header, and after a few tries publish it to a parking queue and ack it.',
    variants: {
      republished: {
        why: 'Each time `{client}` published it again, and it came back as a dead letter. The broker starts `x-death` afresh for a publish, so its `count` stays at 1.',
        fix: 'Count the tries in a header of your own, and after a few publish it to a parking queue.',
      },
    },
  },
  'channel-leak': {
    title: '`{client}` had {channels} channels open that consume nothing',
    why: 'A channel stays open until it is closed, and this connection can have {channelMax} in all.',
    fix: 'Open one channel and reuse it, or close each one when its work is done.',
  },
  'consumer-leak': {
    title: 'One channel of `{client}` had {consumers} consumers on `{queue}`',
    why: 'Each `basic.consume` adds a consumer that stays until it is cancelled, and the old ones go on taking their share.',
    fix: 'Consume once when the program starts, or cancel each consumer when it is done.',
  },
  'connection-leak': {
    title: '`{client}` had {connections} connections open that consume nothing',
    why: 'They came from one address under one name, and a connection stays open until it is closed. Many copies of a program look the same.',
    fix: 'Open one connection when the program starts, and reuse it.',
  },
  'connection-churn': {
    title: '`{client}` opened a connection for each message',
    why: '{connections} connections in quick succession each published once and closed. Opening one takes several round trips.',
    fix: 'Open one connection when the program starts, and reuse it.',
  },
  'shadowed-policy': {
    title: 'Policy `{policy}` does not apply to `{name}`',
    why: 'It matches, but only one policy applies, and `{winner}` has the higher priority. Policies are not merged, so these keys of `{policy}` have no effect there: {keys}.',
    fix: 'Give `{name}` one policy with the keys that you want from both, and a priority above {priority}.',
    variants: {
      tie: {
        why: 'It matches, but only one policy applies, and `{winner}` has the same priority and won the tie. Policies are not merged, so these keys of `{policy}` have no effect there: {keys}.',
      },
      operator: {
        title: 'Operator policy `{policy}` does not apply to `{name}`',
        why: 'It matches, but only one operator policy applies, and that is `{winner}`. They are not merged, so these keys of `{policy}` have no effect there: {keys}.',
        fix: 'Give `{name}` one operator policy with the keys that you want from both, and a priority above {priority}.',
      },
      unsupported: {
        why: 'It matches, but a `{type}` queue is left out of a whole policy that has any key it does not support: {keys}.',
        fix: 'Give `{type}` queues a policy without those keys.',
      },
    },
  },
  'overridden-policy': {
    title: 'Queue `{queue}` ignores the `{key}` of policy `{policy}`',
    why: 'It was declared with `x-{key}`. An argument overrides a policy, and of two limits the lower counts.',
    fix: 'To let the policy decide, drain the queue, delete it and declare it without `x-{key}`.',
  },
  'missing-alternate-exchange': {
    title: 'The alternate exchange `{alternate}` does not exist',
    why: 'Exchange `{exchange}` names it, and until it exists nothing catches what no binding matches.',
    fix: 'Declare it as a fanout exchange, and bind a queue to it.',
  },
  'transient-exchange': {
    title: 'A restart would unbind `{queue}` from `{exchange}`',
    why: 'The queue is durable and the exchange is not, so the queue would come back without this binding.',
    fix: 'Delete the exchange, declare it durable and bind it again.',
  },
  'expires-before-ttl': {
    title: 'Queue `{queue}` can expire before its messages do',
    why: 'It is deleted after {expiresMs} unused, and its messages become dead letters only after {ttlMs}. Publishing does not count as use, and a queue that expires dead-letters nothing.',
    fix: 'Remove the queue’s expiry.',
  },
  'priority-capped': {
    title: 'Queue `{queue}` treats priority {priority} as {maxPriority}',
    why: 'That is its highest, so messages from {maxPriority} upwards leave in the order they came.',
    fix: 'Publish with priorities from 0 to {maxPriority}.',
  },
  'rejected-for-good': {
    title: 'Queue `{queue}` dropped {count|rejected message|rejected messages}',
    why: 'A message that is rejected or nacked without requeue is gone if its queue has no dead-letter exchange. That may be meant.',
    fix: 'To keep such messages, give the queue a dead-letter exchange that has a queue bound to it.',
  },
  'expired-for-good': {
    title: 'Queue `{queue}` dropped {count|expired message|expired messages}',
    why: 'A message whose time to live runs out is gone, since the queue has no dead-letter exchange. That may be meant.',
    fix: 'To keep such messages, give the queue a dead-letter exchange that has a queue bound to it.',
  },
  'dead-letters-retained': {
    title: 'Queue `{queue}` retains {retained|dead letter|dead letters}',
    why: 'Its dead-letter exchange `{exchange}` does not exist. Under `at-least-once` it keeps them and tries again.',
    fix: 'Declare the exchange, and bind a queue to it.',
    variants: {
      unroutable: {
        why: 'Nothing on `{exchange}` takes the key `{key}`. Under `at-least-once` it keeps them and tries again.',
        fix: 'Add a queue that `{exchange}` routes that key to.',
      },
      cycle: {
        why: 'Exchange `{exchange}` leads only to queues in which they have already died. Under `at-least-once` it keeps them and tries again.',
        fix: 'Give the queue a dead-letter exchange or key that leads to another queue.',
      },
      full: {
        why: 'Queue `{target}` is full. Under `at-least-once` it keeps them and tries again.',
        fix: 'Consume from `{target}`, or raise its length limit.',
      },
      unset: {
        why: 'It no longer has a dead-letter exchange to send them to. RabbitMQ would have deleted them at that point.',
        fix: 'Give it a dead-letter exchange again, with a queue bound to it.',
      },
    },
  },
  'at-least-once-ignored': {
    title: 'Queue `{queue}` does not dead-letter at least once',
    why: 'That strategy is in force only while the overflow is `reject-publish`. Until then a dead letter that no queue takes is dropped.',
    fix: 'Set the overflow to `reject-publish`.',
  },
  'ignored-value': {
    title: 'The value of `{argument}` does nothing',
    why: '`{client}` gave `{value}`, which is not an integer. A quorum queue accepts that, and keeps its limit of {limit}.',
    fix: 'Pass a plain integer, after draining and deleting the queue.',
  },
  'unacked-gets': {
    title: '`{client}` has not acked what it took from `{queue}` with `basic.get`',
    why: 'It holds {held|message|messages}, which will go back to the queue when its channel closes. Slow work looks the same.',
    fix: 'Ack each message when its work is done.',
  },
  'stomp-durable-auto-delete': {
    title: 'The durable subscription of `{client}` to `{routingKey}` ends when it disconnects',
    why: '`durable:true` leaves the subscription’s queue auto-delete, so the queue goes with its subscriber and keeps nothing meanwhile.',
    fix: 'Add `auto-delete:false` to the `SUBSCRIBE`.',
  },
  'key-ignored': {
    title: 'Queue `{queue}` got a message with the key `{routingKey}`, though it is bound with `{boundKey}`',
    why: '`{exchange}` is a fanout exchange, which ignores keys and gives every bound queue a copy.',
    fix: 'To route by key, use a direct or topic exchange.',
  },
  'mqtt-dot-in-topic': {
    title: 'A dot in the topic `{topic}` parts levels',
    why: '`{client}` used it, and it became the key `{key}`. RabbitMQ cannot tell a dot from a slash, so `+` does not span one, and subscribers see `{arrives}`.',
    fix: 'Keep dots out of topics, as by writing `-` or `_` for them.',
  },
  'mqtt-qos-lowered': {
    title: '`{client}` asked for QoS 2 and was granted 1',
    why: 'RabbitMQ has only QoS 0 and 1, so a message for `{topic}` can come twice.',
    fix: 'Subscribe with QoS 1, and make the work safe to repeat.',
  },
  'mqtt-retained-wildcard': {
    title: 'The filter `{topic}` gets no retained messages',
    why: '`{retained}` has one that matches. Unlike Mosquitto, RabbitMQ looks a retained message up only by its exact topic.',
    fix: 'Subscribe to each retained topic by its full name.',
  },
  'mqtt-shared-subscription': {
    title: '`{topic}` is not a shared subscription here',
    why: 'RabbitMQ has none, and takes `$share` for an ordinary level, so `{client}` does not get the messages that it meant.',
    fix: 'To share work, bind one queue to the exchange and have the workers consume it over AMQP.',
  },
};
