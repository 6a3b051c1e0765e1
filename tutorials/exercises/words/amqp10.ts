import type { Language } from '../../contract/index.ts';
import type { en } from './en.ts';

/** These take the place of the usual words for a program that speaks AMQP 1.0. A story of `null` stays as it is. */
interface Amqp10Words {
  steps: Partial<typeof en.steps>;
  failures: Partial<Record<keyof typeof en.failures, [story: string | null, advice: string]>>;
  /** A project's README has this after the brief, which is in the words of AMQP 0-9-1. */
  terms: string;
}

const EN: Amqp10Words = {
  steps: {
    'auto-acked': 'The program got it from {place} pre-settled, so the broker forgot it.',
    unrouted: 'The program published to an address that ends in "{place}", which led to no queue.',
    nacked: 'The program published to {place}, and the outcome was rejected.',
    dropped: 'The program published to {place} pre-settled, and the broker refused that in silence.',
    acked: 'The program accepted it, so the broker forgot it.',
  },
  failures: {
    loop: [
      null,
      'A released message comes straight back. Accept it once it is dealt with, and release only what can succeed later.',
    ],
    unexpected: [
      null,
      'Compare the body with the brief, and send it as text or bytes. Publish nothing for a message that has not been delivered.',
    ],
    'not-taken': [null, 'Consume from /queues/{from}, and keep granting credit: settling a delivery gives none back.'],
    'no-result': [
      null,
      'Publish to the address /queues/{to}, and look at the outcome: released means that no queue got it.',
    ],
    'not-acked': [
      '{subject} was delivered and never accepted, so it would be delivered again',
      'Accept every delivery, on every path through the code.',
    ],
    rejected: [
      '{subject} was rejected, so the broker threw it away',
      'Accept a message when it is dealt with. Reject, or discard, only one that can never succeed.',
    ],
    'not-published': [null, 'Publish it, and wait for its outcome before exiting.'],
    misrouted: [
      null,
      'Publish to /queues/{to}, which must exist by then. Look at the outcome: a message that reaches no queue is released, and that need not raise an error.',
    ],
    'auto-ack': [
      '{subject} was delivered pre-settled, the worker died, and no result exists',
      'The broker forgets a pre-settled delivery as it sends it. Ask for unsettled ones, and accept each after the work.',
    ],
    'early-ack': [
      '{subject} was accepted, the worker died, and no result exists',
      'Publish the result, wait for its outcome, and accept last. Some clients accept by themselves unless that is turned off.',
    ],
    hoards: [
      null,
      'Grant a credit of at most {most}, and one more only when a task is settled. Some clients renew it as each one arrives.',
    ],
    'no-confirms': [
      '{subject} was refused by the broker, and since it was sent pre-settled the program never knew',
      'Send it unsettled, wait for each outcome, and publish again whatever is not accepted.',
    ],
    'nack-ignored': [
      '{subject} was rejected, and the program did not publish it again',
      'Wait for every outcome before exiting, and publish again unless it is accepted: a second try can be rejected too.',
    ],
    transient: [null, 'A durable queue keeps only durable messages. Set durable in the header, on a retry too.'],
    overtaken: [
      null,
      "Publish an account's next update only once the one before is accepted. With a credit above 1, a released update goes behind those that the program already holds.",
    ],
    'missed-by-copy': [
      null,
      'Have each copy declare an exclusive queue of its own, bind it to {exchange}, and consume from it.',
    ],
    'shared-queue': [null, 'Consumers of one queue share its messages. Give each copy a queue with a name of its own.'],
    'retried-too-soon': [
      null,
      'A released message comes straight back. Let it wait in a queue with a TTL, which dead-letters it back.',
    ],
    'too-many-tries': [null, 'Count the tries in an application property, and publish it to parking after the last.'],
    'parked-early': [null, 'Park it only when try {tries} has been rejected.'],
    'only-in-memory': [
      '{subject} was accepted while the broker had no other copy, the worker died, and it is gone',
      'Accept last: after the broker has accepted the email, or its copy in the queue where it waits or is parked.',
    ],
    unanswered: [null, "Publish the answer to the address in the request's reply_to, as it is."],
    'uncorrelated-answer': [
      null,
      "Copy the request's correlation_id to the answer. These callers set no message_id, which a client's Responder may copy by default.",
    ],
    'no-return-address': [
      '{subject} had no reply_to, or neither a correlation_id nor a message_id, so the server could not answer',
      'Set reply_to and one of the two on every request.',
    ],
    'reused-correlation-id': [
      '{subject} had the same id as {twin}, so their answers cannot be told apart',
      'Make a new correlation_id, or message_id, for every call.',
    ],
    'answer-missed': [
      null,
      'Grant the reply link credit before asking, and keep waiting after an answer with another correlation_id.',
    ],
  },
  terms:
    'In AMQP 1.0, a queue is at the address `/queues/NAME`, an ack is `accepted`, and credit takes the place of a prefetch. An unsettled publish has an outcome: `accepted` is a confirm, and `rejected` a nack.',
};

const ZH: Amqp10Words = {
  steps: {
    'auto-acked': '程序从 {place} 收到它，这次投递已预先结算，Broker 随即把它删除。',
    unrouted: '程序向以“{place}”结尾的地址发布，但没有路由到任何队列。',
    nacked: '程序向 {place} 发布，结果是 rejected。',
    dropped: '程序以预先结算的方式向 {place} 发布，Broker 拒收了，没有任何通知。',
    acked: '程序接受了它，Broker 随即把它删除。',
  },
  failures: {
    loop: [null, '释放的消息会立刻回来。处理完就接受，只释放稍后有可能成功的消息。'],
    unexpected: [null, '对照题目检查消息体，并以文本或字节发送。还没收到的消息，不要提前替它发布结果。'],
    'not-taken': [null, '请消费 /queues/{from}，并不断补充信用：结算一次投递不会返还信用。'],
    'no-result': [null, '请发布到地址 /queues/{to}，并检查结果：released 表示没有队列收到它。'],
    'not-acked': ['{subject}投递之后一直没有被接受，它还会被再次投递', '每次投递都要接受，代码的每个分支都不能漏。'],
    rejected: [
      '{subject}被拒绝了，Broker 把它丢弃了',
      '处理完的消息应当接受。只有永远不可能成功的消息才该拒绝（discard）。',
    ],
    'not-published': [null, '请发布它，等到结果之后再退出。'],
    misrouted: [
      null,
      '请发布到 /queues/{to}，发布时这个队列必须已经存在。还要检查结果：没有进入任何队列的消息会得到 released，而这不一定会报错。',
    ],
    'auto-ack': [
      '{subject}以预先结算的方式投递，随后消费者崩溃，却没有留下结果',
      '预先结算时，Broker 一发出消息就把它删除。请改用未结算的投递，处理完再接受。',
    ],
    'early-ack': [
      '{subject}已被接受，随后消费者崩溃，却没有留下结果',
      '先发布结果，等 Broker 回应，最后再接受任务。有些客户端默认会自动接受，需要关掉。',
    ],
    hoards: [null, '最多授予 {most} 个信用，每结算一个任务再补充一个。有些客户端一收到消息就会补充。'],
    'no-confirms': [
      '{subject}被 Broker 拒收，它是以预先结算的方式发送的，程序对此一无所知',
      '请以未结算的方式发送，等到每条消息的结果，不是 accepted 的要重新发布。',
    ],
    'nack-ignored': [
      '{subject}的结果是 rejected，程序没有重新发布它',
      '退出前要等到所有的结果，只要不是 accepted 就重新发布：重发的那一次也可能得到 rejected。',
    ],
    transient: [null, '持久队列只保得住持久化消息。发布时请在 header 里设置 durable，重发时也一样。'],
    overtaken: [
      null,
      '同一个账户，要等上一条更新得到 accepted，再发布下一条。信用大于 1 时，释放的更新会排在程序手里已有的更新后面。',
    ],
    'missed-by-copy': [null, '请让每个实例各自声明一个独占队列，绑定到 {exchange}，然后消费它。'],
    'shared-queue': [null, '同一个队列的消费者会分摊消息。请给每个实例一个自己的队列，名字各不相同。'],
    'retried-too-soon': [null, '释放的消息会立刻回来。请让它在一个带 TTL 的队列里等待，到期后作为死信回到原队列。'],
    'too-many-tries': [null, '请在应用属性里记录尝试次数，最后一次失败后把它发布到 parking。'],
    'parked-early': [null, '第 {tries} 次尝试得到 rejected 之后才能搁置。'],
    'only-in-memory': [
      '{subject}被接受时 Broker 里没有它的其他副本，随后消费者崩溃，它就丢了',
      '最后再接受：等邮件得到 accepted，或者它的副本已经进入等待队列或 parking。',
    ],
    unanswered: [null, '请把应答发布到请求的 reply_to 给出的地址，不要改动它。'],
    'uncorrelated-answer': [
      null,
      '请把请求的 correlation_id 复制到应答上。这些调用方没有设置 message_id，而客户端的 Responder 默认复制的可能正是它。',
    ],
    'no-return-address': [
      '{subject}缺少 reply_to，或者 correlation_id 和 message_id 都没有，服务端无法应答',
      '每个请求都要设置 reply_to，以及两个 ID 中的一个。',
    ],
    'reused-correlation-id': [
      '{subject}和{twin}用了同一个 ID，两个应答无法区分',
      '每次调用都要生成新的 correlation_id 或 message_id。',
    ],
    'answer-missed': [null, '先给应答链接授予信用，再发请求；收到 correlation_id 不符的应答后要继续等。'],
  },
  terms:
    '在 AMQP 1.0 里，队列的地址是 `/queues/NAME`，确认就是 `accepted`，信用代替了预取数。未结算的发布会得到一个结果：`accepted` 相当于发布确认，`rejected` 相当于拒收（nack）。',
};

export const AMQP10_WORDS: Record<Language, Amqp10Words> = { en: EN, 'zh-CN': ZH };
