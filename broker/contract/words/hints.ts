/** A finding adds these sentences when the facts allow. */
export const hintWords = {
  'created-by': '`{creator}` created it at {createdAt}.',
  'bound-to': 'It was bound to {names}.',
  'first-settled': 'It was first settled at {settledAt}.',
  'held-on-channel': 'Channel {channel} of the same connection held that tag unacked.',
  'did-you-mean': 'Did you mean `{name}`?',
  'is-a-queue': '`{name}` is a queue. To send to it, publish to the exchange `""` with `{name}` as the key.',
  'is-an-exchange': '`{name}` is an exchange. Were the exchange and the key swapped?',
  'in-other-vhost': 'Vhost `{vhost}` has one of that name.',
  'was-deleted': 'It was deleted at {deletedAt}.',
  'was-auto-deleted': 'It was auto-delete, and went with its last consumer or binding at {deletedAt}.',
  'was-exclusive': 'It was exclusive, and went with its connection at {deletedAt}.',
  'was-expired': 'It went unused for too long, and expired at {deletedAt}.',
  'was-transient': 'It was not durable, and went in the restart at {deletedAt}.',
  'never-existed': 'Nothing of that name had been seen here since the broker started.',
  'discarded-after': 'The broker discarded {publishes|publish|publishes} that followed on the closed channel.',
  'work-interrupted':
    'It held {held|message|messages} unacked, which the broker took back. If a long task blocked it, do the work on another thread.',
  'corrected-vhost': 'You probably meant `{name}`: end the URL with `/{encoded}`.',
  'untrusted-ca': 'The client said that it does not know the certificate’s issuer.',
  'bad-certificate': 'The client said that it rejects the certificate.',
  'largest-queues': 'The largest queues were {names}.',
  'no-bindings': 'The exchange had no bindings at all.',
  'nearest-binding': 'The nearest binding is `{routingKey}`, to `{destination}`.',
  'letter-case': 'The two differ only in letter case, which matters.',
  'star-is-one-word': 'In a binding, `*` stands for exactly one word, and `#` for any number of them.',
  'wildcard-on-direct': 'A direct exchange compares keys exactly. Only a topic exchange reads `*` and `#`.',
  'wildcard-in-word': 'In a binding, `*` and `#` are wildcards only as whole words between dots.',
  'wildcard-in-key': 'Wildcards work in bindings. In a published key they are ordinary characters.',
  'header-type':
    'Header `{header}` is a `{actual}` in the message and a `{expected}` in the binding, and types must agree.',
  'bound-too-late': 'Queue `{queue}` would have taken it, but came {lateMs} too late. Start the subscriber first.',
  'set-aside': 'The damaged file was set aside as `{file}`.',
  'came-back': 'The same message had already come back to the queue {returns} times.',
  'needs-a-queue': '`{name}` is an exchange. To get its messages, bind a queue to it and consume from that.',
  'default-queue-type': 'The declaration named no type, so the vhost’s default, `{type}`, was used.',
  'alternate-missing': 'Its alternate exchange `{alternate}` did not exist.',
  'alternate-missed': 'Its alternate exchange `{alternate}` had no queue for the message either.',
};

/** These hints carry the advice on, and so follow it. */
export const stepWords = {
  'set-by-argument':
    '`x-{key}` is an argument of the queue, so to change it, drain the queue, delete it and declare it again.',
  'set-by-policy': 'Change `{key}` in policy `{policy}`.',
  'set-by-operator-policy': 'Change `{key}` in operator policy `{policy}`.',
  'add-to-policy':
    'Only one policy applies to a queue, so add `{key}` to policy `{policy}`, which changes all its queues, or add it to a copy that has a higher priority and matches only this one.',
  'add-policy': 'A policy can set `{key}` without deleting the queue.',
  'use-policy': 'Or leave `x-{key}` out of the declaration.',
  'hear-of-drops': 'To hear of such messages, publish as `mandatory`.',
  'use-alternate': 'To keep them, give the exchange an alternate exchange with a queue bound to it.',
  'needs-dead-letter-exchange': 'The queue has no dead-letter exchange, so give it one to keep what is rejected.',
  'lower-disk-limit': 'Or lower `disk_free_limit`, which is {limit} MB while {free} MB are free.',
};
