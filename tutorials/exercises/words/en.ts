/** `{name}` is a fact, and `{subject}` is the message whose story is told. */
export const en = {
  nouns: {
    task: 'task {name}',
    order: 'order {name}',
    payment: 'payment {name}',
    update: 'update {name}',
    email: 'email {name}',
    request: 'request {name}',
    call: 'the call for item {name}',
    message: 'message {name}',
    text: '"{name}"',
  },

  steps: {
    sent: 'The judge published it to {place}.',
    'sent-again': 'The judge published it to {place} again.',
    answered: 'The judge answered to {place}.',
    'answered-late': 'The judge answered to {place}, too late.',
    stray: "The judge sent another call's answer to {place}.",
    delivered: 'The program got it from {place}.',
    redelivered: 'The program got it from {place} again, as a redelivery.',
    'auto-acked': 'The program got it from {place} with auto-ack, so the broker forgot it.',
    published: 'The program published to {place}.',
    unrouted: 'The program published with the routing key "{place}", which led to no queue.',
    nacked: 'The program published to {place}, and the broker nacked that.',
    dropped: 'The program published to {place} without confirms, and the broker refused that in silence.',
    lost: 'The program published to {place}, and that never arrived.',
    acked: 'The program acked it, so the broker forgot it.',
    requeued: 'The program put it back in {place}.',
    rejected: 'The program rejected it, so it left {place}.',
    killed: 'The judge killed the program.',
    restarted: 'The judge started the program again.',
    crashed: 'The judge crashed the vhost.',
  },

  notes: {
    exited: 'The program exited with code {exit}.',
    signalled: 'The program was ended by {exit}.',
    stalled: 'The program made no progress for {seconds} s, so it was ended.',
    'left-behind': 'It left processes running, which were ended: {count}.',
    refusal: 'The broker last refused it this: {reason}',
  },

  crashAdvice: 'The program failed before it was done. Read its output for the error, and fix that first.',

  /** Each is a story, and then advice. */
  failures: {
    'never-connected': [
      'the program had not connected after {seconds} s, so it was ended',
      'Connect to the address in the environment variable AMQP_URL. If the program does, look for what it hangs on before that.',
    ],
    'exited-unconnected': [
      'the program ended without having connected',
      'Connect to the address in the environment variable AMQP_URL. If the program does, read its output for an error. Spring connects only once it has something to publish or a listener.',
    ],
    flood: [
      'the program flooded the broker with more than {messages} messages or {megabytes} MiB, so it was ended',
      'Look for a loop that publishes and never stops.',
    ],
    'output-flood': ['the program flooded its output, so it was ended', 'Look for a loop that prints and never stops.'],
    forks: [
      'the program forked too many processes, so it was ended with all of them',
      'One process is enough. Look for a loop that starts more.',
    ],
    loop: [
      '{subject} went round in a loop: it was delivered more than {count} times',
      'A requeued message comes straight back. Ack it once it is dealt with, and requeue only what can succeed later.',
    ],
    interrupted: [
      'the exam was interrupted, so the program was not judged',
      'Take it again. Do not pause, restart or delete its vhost meanwhile, and see that the broker has no memory or disk alarm.',
    ],
    'bad-exit': ['the program did its work, but did not exit with code 0', 'Read its output for the error.'],
    'never-exited': [
      'the program did its work, but then hung and never exited',
      'Close the connection when all is done: an open one keeps a program running.',
    ],
    unexpected: [
      'the program published {body} to {queue}, which is not what the exam asks for at that point',
      'Compare the body with the brief, and publish nothing for a message that has not been delivered.',
    ],
    'not-taken': ['{subject} waited in {from}, and the program never took it', 'Consume from {from}, and keep going.'],
    'no-result': [
      '{subject} was delivered, but nothing for it reached {to}',
      'Publish to the default exchange, whose name is empty, with the routing key {to}.',
    ],
    'not-acked': [
      '{subject} was delivered and never acked, so it would be delivered again',
      'Ack every delivery, on every path through the code.',
    ],
    rejected: [
      '{subject} was rejected without requeueing, so the broker threw it away',
      'Ack a message when it is dealt with. Reject only one that can never succeed.',
    ],
    'not-published': [
      '{subject} was never published to {to}',
      'Publish it, and close the connection before exiting, so that all of it is sent.',
    ],
    misrouted: [
      '{subject} was published, but did not reach {to}',
      'The default exchange, whose name is empty, routes to the queue that the routing key names. That queue must exist by then.',
    ],
    vanished: [
      '{subject} reached {to}, but was gone by the end',
      'Do not take it out or purge the queue, give it no expiry, and let the queue outlive the program: an exclusive one does not.',
    ],
    'auto-ack': [
      '{subject} was delivered with auto-ack, the worker died, and no result exists',
      'With auto-ack the broker forgets a message as it sends it. Turn that off, and ack after the work.',
    ],
    'early-ack': [
      '{subject} was acked, the worker died, and no result exists',
      'Publish the result first and ack last. If the two go by different connections, wait for the confirm in between.',
    ],
    hoards: [
      '{subject} was handed to a worker that already held {most}, so no other worker could have taken it',
      'Set a prefetch of at most {most} before consuming.',
    ],
    'no-confirms': [
      '{subject} was refused by the broker, and with no confirms the program never knew',
      'Turn publisher confirms on, wait for each one, and publish again whatever is nacked.',
    ],
    'nack-ignored': [
      '{subject} was nacked, and the program did not publish it again',
      'Wait for every confirm before exiting, and publish again after each nack: a second try can be nacked too.',
    ],
    transient: [
      '{subject} reached {to} as a transient message, the broker crashed, and it is gone',
      'A durable queue keeps only persistent messages. Publish with delivery mode 2, on a retry too.',
    ],
    'no-id': ['the charge {body} carries the id of no payment', "Copy the payment's message_id to the charge."],
    'charged-twice': [
      '{subject} was charged twice',
      'Remember the message_id of every payment before anything else can run, and only ack a repeat. A repeat need not be a redelivery, or have the same body.',
    ],
    'taken-for-repeat': [
      '{subject} was never charged: it has the same body as {twin}, but another message_id',
      'Equal bodies can be different payments. Tell repeats by message_id alone.',
    ],
    overtaken: [
      '{subject} was overtaken: {later} reached the ledger before it',
      "Publish an account's next update only once the one before is confirmed. With a prefetch above 1, a requeued update goes behind those that the program already holds.",
    ],
    'stale-repeat': [
      '{subject} reached the ledger again after {later}, and undid it',
      'Publish again only the update that was nacked, and before any later one of its account.',
    ],
    missed: [
      '{subject}, with the routing key "{key}", reached no queue that the program reads',
      'Declare a queue, bind it to {exchange} for every key that the brief names, and consume from it.',
    ],
    'missed-by-copy': [
      '{subject} was missed by a copy of the program, which read no queue bound to {exchange}',
      'Have each copy declare a queue that the broker names, bind it to {exchange}, and consume from it.',
    ],
    unwanted: [
      '{subject}, with the routing key "{key}", was delivered although the program should not get it',
      'Make the bindings narrower, so that the broker does the filtering.',
    ],
    'shared-queue': [
      '{subject} went to only one copy of the program, because both read the queue {queue}',
      'Consumers of one queue share its messages. Give each copy a queue of its own, which the broker names.',
    ],
    'queue-left-behind': [
      'every message arrived, but the queue {queue} would outlive its subscriber and fill up for ever',
      'Declare it exclusive, so that it goes with its connection.',
    ],
    'passed-on-twice': [
      '{subject} was passed on a second time, to {queue}',
      'Follow its steps to see where the second copy came from.',
    ],
    'retried-too-soon': [
      '{subject} had try {try} less than {ms} ms after the one before',
      'A requeued message comes straight back. Let it wait in a queue with a TTL, which dead-letters it back.',
    ],
    'too-many-tries': [
      '{subject} failed {tries} times, and was tried again instead of being parked',
      'Count the tries in a header of the message, and publish it to parking after the last.',
    ],
    'parked-early': [
      '{subject} was parked before it had failed {tries} times',
      'Park it only when try {tries} has been nacked.',
    ],
    'held-up': [
      '{subject} was held up for as long as {waiting} was being retried',
      'Do not sleep in the consumer. Let the failed message wait in another queue, and go on with the next.',
    ],
    'only-in-memory': [
      '{subject} was acked while the broker had no other copy, the worker died, and it is gone',
      'Ack last: after the email is confirmed, or its copy is in the queue where it waits or is parked.',
    ],
    'retry-lost': [
      '{subject} failed, and was neither tried again nor parked',
      'Give the queue where it waits a TTL, and dead-letter from there to emails. Park it after the last try.',
    ],
    unanswered: [
      '{subject} was delivered, but its caller got no answer',
      "Publish the answer to the default exchange, with the request's reply_to as the routing key.",
    ],
    'uncorrelated-answer': [
      'the answer {body} reached {queue} without the correlation_id of a request, so its caller ignored it',
      "Copy the request's correlation_id to the answer, as it is.",
    ],
    'wrong-caller': [
      '{subject} asked for its answer in {replyTo}, and it went to {queue}',
      'Answer each request to its own reply_to. Keep neither that nor the correlation_id in a variable that requests share.',
    ],
    'wrong-answer': [
      '{subject} asked for the square of {number}, and got {body}',
      'Answer with the square, in digits, as plain text.',
    ],
    'no-return-address': [
      '{subject} had no reply_to or no correlation_id, so the server could not answer',
      'Set both on every request.',
    ],
    'shared-reply-queue': [
      '{subject} asked for its answer in {queue}, which the other copy of the program uses too',
      "Callers that share a queue take each other's answers. Use direct reply-to, or a queue that the broker names.",
    ],
    'reused-correlation-id': [
      '{subject} had the same correlation_id as {twin}, so their answers cannot be told apart',
      'Make a new correlation_id for every call.',
    ],
    'wrong-quote': [
      '{subject} ended with {body}, which is not what the server answered to it',
      'Stray and late answers come to the same queue. Take only the one with the correlation_id of the call.',
    ],
    'answer-missed': [
      '{subject} was answered at once, but its price never reached quotes',
      'Consume from the reply queue before asking, and keep waiting after an answer with another correlation_id.',
    ],
    'gave-up-early': ['{subject} was given up after less than a second', 'Wait two seconds for each answer.'],
    'no-timeout': [
      '{subject} got no answer, and the program never reported a timeout',
      'Stop waiting after two seconds, publish a null price, and go on.',
    ],
  },

  project: {
    passed: 'Passed: {story}.',
    failed: 'Failed: {story}.',
    watch: 'Watch it in the studio, in the vhost {vhost}: {url}',
    next: 'The program is {main}. To take the exam, run this in {dir}:\n\n  warren exercise check {id}',
    lesson: 'Lesson: {title} ({id})',
    readme:
      '## Take the exam\n\nThe program is `{main}`. In this folder, run:\n\n    warren exercise check {id}\n\nThat fetches what the project needs, builds it, and runs it with `AMQP_URL` set to a fresh vhost.\n\n## Run it yourself\n\n{commands}\n\nWithout `AMQP_URL` it connects to `localhost` as `guest`, where the queues and exchanges of the exam must exist.\n\n## Calls that you may need',
  },
};
