import { remoteProblemWords } from '#broker/contract';

export const remote = {
  title: 'On to RabbitMQ',
  about: 'Warren runs on one machine and never clusters. Past that, the engine is RabbitMQ itself.',
  administrators: { title: 'This page is for administrators', body: 'Log in as a user with the administrator tag.' },
  username: 'RabbitMQ user',
  password: 'RabbitMQ password',
  vhost: 'Virtual host on RabbitMQ',
  leave: 'Detach',
  nodesUp: 'Nodes up: {{up}}/{{total}}',
  readOnly: 'Read-only',
  writable: 'Changes allowed',
  limits: 'Pause, Coach, Wire, Faults and editing need Warren’s own broker: copy the topology to use them.',
  problem: '{{problem}} Warren keeps trying. What you see is from {{time}}.',
  problems: remoteProblemWords,
  messages: {
    scope: 'It looks through the latest 2,000 messages that the firehose showed, and lists up to 100.',
    incomplete:
      'Some messages may be missing: Warren passes over heavy traffic, dead letters and the first seconds of a new exchange, and keeps only the latest.',
    next: 'Clear a filter, or turn on “Show moving messages” and publish something.',
  },
  tabs: { canvas: 'Canvas', cluster: 'Nodes and queues' },
  takeaway: {
    title: 'Take it to RabbitMQ',
    about:
      'Exports the virtual host `{{vhost}}` as definitions, with a Compose file that starts a three-node cluster and loads them. Messages stay here, and so does the virtual host: changes are made only to the export.',
    clean: 'RabbitMQ 4.3 accepts everything declared here.',
    severity: { refused: 'Refused', advice: 'Advice', note: 'Note', code: 'In your code' },
    concern: {
      'transient-queue': 'RabbitMQ 4.3 refuses a queue that is neither durable nor exclusive.',
      'delayed-exchange':
        'RabbitMQ 4.3 has no delayed-message exchange, and the plugin is archived. A queue with a TTL and a dead-letter exchange can take its place.',
      'master-locator': 'RabbitMQ 4.3 refuses queue-master-locator, as an argument and in a policy.',
      'topic-wildcards': 'From 4.3.5, RabbitMQ refuses a topic binding with more than two # wildcards.',
      pattern: 'RabbitMQ refuses \\u and an empty class in the pattern of a policy or of a user’s permission.',
      'queue-limit': 'The vhost has more queues than its limit allows, and RabbitMQ would refuse the rest.',
      'void-value': 'RabbitMQ refuses a definitions file in which an argument is null.',
      'altered-value':
        'A definitions file has no decimal, bytes, float or timestamp, so RabbitMQ gets these arguments as numbers or text. A binding on one of them may stop matching: declare it from your program.',
      'classic-queue': 'A classic queue lives on one node, and is unavailable while that node is down.',
      'tied-policies':
        'RabbitMQ gives a tie between policies to any one. The export raises these priorities, so that each queue and exchange keeps its policy.',
      'hash-exchange': 'The consistent-hash exchange is a plugin. The export turns it on.',
      'local-random-exchange':
        'In a cluster this exchange routes only to queues on the publisher’s node. Give every node a queue, with a consumer.',
      'server-named-queue': 'A queue that the broker named cannot be imported, so it is left out with its bindings.',
      'exclusive-queue':
        'An exclusive queue belongs to its connection, so it is left out. Its program declares it again.',
      'global-prefetch': 'RabbitMQ 4.3 applies a channel-wide prefetch to each consumer instead.',
      'small-frame-max': 'RabbitMQ 4.3 refuses a frame_max below 8192. Update the client library, or raise it.',
      'guest-login': 'The cluster has no guest user. Use the login in the export’s README.',
    },
    change: {
      'transient-queue': 'Make them durable (declare them so in your code too)',
      'delayed-exchange': 'Make them ordinary exchanges, which do not delay',
      'master-locator': 'Leave the argument out (in your code too), and use queue-leader-locator in policies',
      'topic-wildcards': 'Merge neighbouring # wildcards, and leave out the bindings that still have too many',
      pattern: 'Spell those patterns as RabbitMQ wants them',
      'queue-limit': 'Raise the limit to the number of queues',
      'void-value': 'Leave those arguments out, and any binding that has one (declare it from your program)',
      'classic-queue':
        'Make them quorum queues, which give a message up after 20 failed deliveries (add x-queue-type in your code too)',
    },
    andMore: '{{names}} and {{more}} more',
    willRefuse:
      'Without that change RabbitMQ 4.3 will not load these definitions whole: it refuses the file, or skips those queues without a word.',
    download: 'Download the cluster',
    next: 'Unzip it and run `docker compose up`. Its README has the addresses and a new login.',
  },
  attach: {
    title: 'Attach to a running RabbitMQ',
    about:
      'See a RabbitMQ node or cluster on Warren’s canvas: its topology, clients, depths and rates. Warren only reads, until you allow more.',
    url: 'Management URL',
    urlHelp: 'The address of its management console.',
    privacy: 'The password stays in this Warren’s memory until you detach, and goes only to addresses that you type.',
    exposed: 'This address is not https, so the password would cross the network unencrypted.',
    submit: 'Attach',
    busy: 'Attaching…',
    attached: 'Attached to {{name}} at {{url}}.',
    open: 'Open it',
  },
  allow: {
    title: 'Allow changes to {{name}}?',
    body: 'You can then turn on its firehose to see moving messages, which switches tracing on and adds one temporary queue, and triage a queue’s dead letters under Nodes and queues. Warren changes nothing else.',
    action: 'Allow changes',
    undo: 'Back to read-only',
  },
  firehose: {
    start: 'Show moving messages',
    stop: 'Stop tracing',
    submit: 'Turn on',
    about:
      'Turns on tracing in “{{vhost}}” and reads the copies through a small temporary queue. Tracing is put back as it was when you stop, or soon after you leave this page.',
    cost: 'Tracing copies every message, bodies included, and slows a busy broker down.',
    needsAdministrator: 'Only a RabbitMQ administrator can turn tracing on. Attach again as one.',
    url: 'AMQP address',
    urlHelp: 'Your RabbitMQ login is sent here too.',
    urlUnknown:
      'The port that RabbitMQ reports is Warren’s own here, so give the one that it is published on. Your RabbitMQ login is sent there too.',
    on: 'Tracing “{{vhost}}”. You see the publishes and deliveries of clients on {{node}}; RabbitMQ does not trace acks.',
    skipped: 'At least {{skipped}} were too many to draw.',
    failed: 'The firehose stopped: {{reason}}',
  },
  copy: {
    action: 'Copy to a local vhost',
    done: 'Copied the topology to “{{vhost}}”. Nothing you do here reaches RabbitMQ.',
    partly: 'Copied to “{{vhost}}”, with these differences',
    neverCopied: 'Messages, users and their permissions are never copied.',
    open: 'Open the copy',
    kind: 'Kind',
    name: 'Name',
    difference: 'Left out, or different',
    why: {
      exclusive: 'An exclusive queue belongs to its connection, so it is left out with its bindings.',
      'not-readable': 'If there are any, they are left out: this login needs the policymaker tag to list them.',
      pattern: 'Its pattern uses syntax of PCRE that Warren cannot read, so the policy is left out.',
      'other-policy': 'The policy “{{there}}” applies to it on RabbitMQ, but “{{here}}” in the copy.',
    },
  },
  cluster: {
    nodes: 'Nodes',
    node: 'Node',
    running: 'Running',
    down: 'Down',
    alarm: 'Alarm',
    usage: 'Up for {{uptime}}, using {{memory}}',
    needsMonitoring: 'RabbitMQ shows its nodes only to users with the monitoring tag.',
    leader: 'Leader or home node',
    replicas: 'Replicas',
    online: '{{online}} of {{members}} online',
    unavailable: 'Unavailable',
    late: 'RabbitMQ samples its figures every few seconds, so they arrive late.',
  },
  leftover: {
    text: 'Warren turned tracing on in “{{vhost}}” at {{url}} ({{since}}) and did not get to turn it off. It slows that broker down.',
    undo: 'Turn tracing off',
    login: 'Warren keeps no passwords. Log in to {{url}} as an administrator.',
    done: 'Tracing is off again.',
    forget: 'Forget it',
    forgetTitle: 'Forget about this tracing?',
    forgetBody:
      'Warren will not remind you again. Tracing stays on until someone runs rabbitmqctl trace_off, or that node restarts.',
  },
};

declare module '../catalogue.ts' {
  interface Catalogue {
    remote: typeof remote;
  }
}
