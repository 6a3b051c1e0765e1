import type { en } from './en.ts';

export const zhCN: typeof en = {
  nouns: {
    task: '任务 {name} ',
    order: '订单 {name} ',
    payment: '付款 {name} ',
    update: '更新 {name} ',
    email: '邮件 {name} ',
    request: '请求 {name} ',
    call: '对商品 {name} 的询价',
    message: '消息 {name} ',
    text: '“{name}”',
  },

  steps: {
    sent: '判题器把它发布到 {place}。',
    'sent-again': '判题器又把它发布到 {place}。',
    answered: '判题器把应答发到 {place}。',
    'answered-late': '判题器把应答发到 {place}，但已经超时。',
    stray: '判题器把另一次调用的应答发到 {place}。',
    delivered: '程序从 {place} 收到它。',
    redelivered: '程序再次从 {place} 收到它，这是一次重新投递。',
    'auto-acked': '程序以自动确认的方式从 {place} 收到它，Broker 随即把它删除。',
    published: '程序向 {place} 发布。',
    unrouted: '程序用路由键“{place}”发布，但没有路由到任何队列。',
    nacked: '程序向 {place} 发布，被 Broker 拒收（nack）。',
    dropped: '程序没开发布确认就向 {place} 发布，Broker 拒收了，没有任何通知。',
    lost: '程序向 {place} 发布，但消息没能到达。',
    acked: '程序确认了它，Broker 随即把它删除。',
    requeued: '程序把它放回 {place}。',
    rejected: '程序拒绝了它，它离开了 {place}。',
    killed: '判题器强制终止了程序。',
    restarted: '判题器重新启动了程序。',
    crashed: '判题器让虚拟主机崩溃。',
  },

  notes: {
    exited: '程序已退出，退出码为 {exit}。',
    signalled: '程序被 {exit} 终止。',
    stalled: '程序连续 {seconds} 秒没有进展，已被终止。',
    'left-behind': '它留下了 {count} 个仍在运行的进程，已一并终止。',
    refusal: 'Broker 最近一次拒绝它的原因：{reason}',
  },

  crashAdvice: '程序还没做完就出错退出了。请先看看它的输出里报了什么错。',

  failures: {
    'never-connected': [
      '程序过了 {seconds} 秒仍未连接，已被终止',
      '请连接环境变量 AMQP_URL 给出的地址。如果已经这样写了，看看程序在连接之前卡在了哪里。',
    ],
    'exited-unconnected': [
      '程序还没连接就结束了',
      '请连接环境变量 AMQP_URL 给出的地址。如果已经这样写了，看看程序的输出里有没有报错。Spring 要等到有消息要发布或者有监听器时才会连接。',
    ],
    flood: [
      '程序向 Broker 发布了超过 {messages} 条或 {megabytes} MiB 的消息，已被终止',
      '找找有没有不停发布的死循环。',
    ],
    'output-flood': ['程序的输出太多，已被终止', '找找有没有不停打印的死循环。'],
    forks: ['程序创建了太多进程，已连同这些进程一起被终止', '一个进程就够了。找找有没有不停创建进程的循环。'],
    loop: [
      '{subject}陷入了死循环：它被投递了 {count} 次以上',
      '重新入队的消息会立刻回来。处理完就确认，只把稍后有可能成功的消息重新入队。',
    ],
    interrupted: [
      '考试被中断，没有给程序判分',
      '请重考一次。考试期间不要暂停、重启或删除它的虚拟主机，并确认 Broker 没有内存或磁盘告警。',
    ],
    'bad-exit': ['程序完成了任务，但退出码不是 0', '看看程序的输出里报了什么错。'],
    'never-exited': ['程序完成了任务，却一直没有退出', '做完之后请关闭连接：连接不关，程序就不会结束。'],
    unexpected: [
      '程序向 {queue} 发布了 {body}，这不是题目此时要的消息',
      '对照题目检查消息体。还没收到的消息，不要提前替它发布结果。',
    ],
    'not-taken': ['{subject}一直在 {from} 里等着，程序始终没有取走它', '请持续消费 {from}。'],
    'no-result': ['{subject}已经投递，但 {to} 里没有它的结果', '请向默认交换机（名字为空）发布，路由键填 {to}。'],
    'not-acked': ['{subject}投递之后一直没有被确认，它还会被再次投递', '每次投递都要确认，代码的每个分支都不能漏。'],
    rejected: [
      '{subject}被拒绝且没有重新入队，Broker 把它丢弃了',
      '处理完的消息应当确认。只有永远不可能成功的消息才该拒绝。',
    ],
    'not-published': ['{subject}从未发布到 {to}', '请发布它，并在退出前关闭连接，确保数据全部发出。'],
    misrouted: [
      '{subject}发布了，但没有到达 {to}',
      '默认交换机（名字为空）会把消息路由到与路由键同名的队列，发布时这个队列必须已经存在。',
    ],
    vanished: [
      '{subject}到过 {to}，但最后不见了',
      '不要把它取走或清空队列，也不要设置过期时间。队列在程序退出后还得存在，独占队列做不到这一点。',
    ],
    'auto-ack': [
      '{subject}以自动确认的方式投递，随后消费者崩溃，却没有留下结果',
      '自动确认时，Broker 一发出消息就把它删除。请关掉自动确认，处理完再确认。',
    ],
    'early-ack': [
      '{subject}已被确认，随后消费者崩溃，却没有留下结果',
      '先发布结果，最后再确认。如果两者走的不是同一个连接，中间还要等到发布确认。',
    ],
    hoards: [
      '{subject}被交给了手里已有 {most} 个任务的消费者，别的消费者就拿不到它了',
      '请在开始消费之前设置预取数，最多为 {most}。',
    ],
    'no-confirms': [
      '{subject}被 Broker 拒收，程序没开发布确认，对此一无所知',
      '请开启发布确认，等到每条消息的结果，被 nack 的要重新发布。',
    ],
    'nack-ignored': [
      '{subject}被拒收（nack），程序没有重新发布它',
      '退出前要等到所有的发布确认，每次被 nack 都要重新发布：重发的那一次也可能被 nack。',
    ],
    transient: [
      '{subject}作为非持久化消息进入 {to}，Broker 崩溃后它就丢了',
      '持久队列只保得住持久化消息。发布时请把 delivery_mode 设为 2，重发时也一样。',
    ],
    'no-id': ['扣款消息 {body} 没有带上任何一笔付款的 ID', '请把付款的 message_id 复制到扣款消息上。'],
    'charged-twice': [
      '{subject}被扣了两次款',
      '收到付款先记下它的 message_id，再做别的事；重复的只确认、不扣款。重复的消息不一定带 redelivered 标记，消息体也不一定相同。',
    ],
    'taken-for-repeat': [
      '{subject}没有被扣款：它和{twin}的消息体相同，但 message_id 不同',
      '消息体相同也可能是两笔付款。请只按 message_id 去重。',
    ],
    overtaken: [
      '{subject}被插了队：{later}先于它到达了 ledger',
      '同一个账户，要等上一条更新得到发布确认，再发布下一条。预取数大于 1 时，重新入队的更新会排在程序手里已有的更新后面。',
    ],
    'stale-repeat': [
      '{subject}在{later}之后再次到达 ledger，把新数据覆盖了',
      '只重发被 nack 的那一条，而且要赶在同一账户的后续更新之前。',
    ],
    missed: [
      '路由键为“{key}”的{subject}没有进入程序消费的任何队列',
      '请声明一个队列，按题目要求的每个路由键绑定到 {exchange}，然后消费它。',
    ],
    'missed-by-copy': [
      '程序的一个实例漏掉了{subject}：它消费的队列都没有绑定到 {exchange}',
      '请让每个实例各自声明一个由 Broker 命名的队列，绑定到 {exchange}，然后消费它。',
    ],
    unwanted: ['路由键为“{key}”的{subject}被投递给了程序，但程序不该收到它', '请收窄绑定，让 Broker 来过滤。'],
    'shared-queue': [
      '{subject}只到了程序的一个实例，因为两个实例消费的都是队列 {queue}',
      '同一个队列的消费者会分摊消息。请给每个实例一个自己的队列，名字交给 Broker 来起。',
    ],
    'queue-left-behind': [
      '消息都收到了，但订阅者退出后队列 {queue} 还会留着，越积越多',
      '请把它声明为独占队列，让它随连接一起消失。',
    ],
    'passed-on-twice': ['{subject}被转发了第二次，发往 {queue}', '顺着它的轨迹，看看第二份是从哪里来的。'],
    'retried-too-soon': [
      '{subject}的第 {try} 次尝试距上一次不到 {ms} 毫秒',
      '重新入队的消息会立刻回来。请让它在一个带 TTL 的队列里等待，到期后作为死信回到原队列。',
    ],
    'too-many-tries': [
      '{subject}已经失败 {tries} 次，却没有被搁置，而是又试了一次',
      '请在消息头里记录尝试次数，最后一次失败后把它发布到 parking。',
    ],
    'parked-early': ['{subject}还没失败满 {tries} 次就被搁置了', '第 {tries} 次尝试被 nack 之后才能搁置。'],
    'held-up': [
      '{waiting}重试期间，{subject}一直被堵在后面',
      '不要在消费者里休眠等待。让失败的消息去另一个队列等待，自己接着处理下一条。',
    ],
    'only-in-memory': [
      '{subject}被确认时 Broker 里没有它的其他副本，随后消费者崩溃，它就丢了',
      '最后再确认：等邮件得到发布确认，或者它的副本已经进入等待队列或 parking。',
    ],
    'retry-lost': [
      '{subject}失败之后，既没有重试，也没有被搁置',
      '请给等待队列设置 TTL，并让它的死信回到 emails。最后一次失败后再搁置。',
    ],
    unanswered: ['{subject}已经投递，但调用方没有收到应答', '请向默认交换机发布应答，路由键填请求的 reply_to。'],
    'uncorrelated-answer': [
      '应答 {body} 到了 {queue}，但没带任何请求的 correlation_id，调用方没有理会它',
      '请把请求的 correlation_id 原样复制到应答上。',
    ],
    'wrong-caller': [
      '{subject}要求把应答发到 {replyTo}，应答却到了 {queue}',
      '每个请求都要按它自己的 reply_to 应答。不要把 reply_to 和 correlation_id 存在多个请求共用的变量里。',
    ],
    'wrong-answer': ['{subject}问的是 {number} 的平方，得到的却是 {body}', '请以纯文本的数字返回它的平方。'],
    'no-return-address': ['{subject}缺少 reply_to 或 correlation_id，服务端无法应答', '每个请求都要设置这两个属性。'],
    'shared-reply-queue': [
      '{subject}要求把应答发到 {queue}，而程序的另一个实例也在用这个队列',
      '共用应答队列的调用方会拿走彼此的应答。请使用直接应答（`amq.rabbitmq.reply-to`），或者由 Broker 命名的队列。',
    ],
    'reused-correlation-id': [
      '{subject}和{twin}用了同一个 correlation_id，两个应答无法区分',
      '每次调用都要生成新的 correlation_id。',
    ],
    'wrong-quote': [
      '{subject}最后得到 {body}，这不是服务端给它的应答',
      '无关的应答和迟到的应答也会进入同一个队列。只接受 correlation_id 与本次调用一致的那一条。',
    ],
    'answer-missed': [
      '{subject}立刻得到了应答，但它的价格没有到达 quotes',
      '先开始消费应答队列，再发请求；收到 correlation_id 不符的应答后要继续等。',
    ],
    'gave-up-early': ['{subject}等了不到一秒就放弃了', '每个应答都要等两秒。'],
    'no-timeout': [
      '{subject}没有得到应答，程序却一直没有报告超时',
      '等满两秒就不要再等，发布一个值为 null 的价格，然后继续。',
    ],
  },

  project: {
    passed: '通过：{story}。',
    failed: '未通过：{story}。',
    watch: '这场考试在虚拟主机 {vhost} 里进行，可以在这里观看：{url}',
    next: '程序在 {main}。要参加考试，请在 {dir} 目录下运行：\n\n  warren exercise check {id}',
    lesson: '相关课程：{title}（{id}）',
    readme:
      '## 参加考试\n\n程序在 `{main}`。在本目录下运行：\n\n    warren exercise check {id}\n\n这条命令会下载依赖、构建项目并运行它，`AMQP_URL` 指向一个全新的虚拟主机。\n\n## 自己运行\n\n{commands}\n\n没有 `AMQP_URL` 时，程序以 `guest` 身份连接 `localhost`，题目用到的队列和交换机需要事先建好。\n\n## 可能用到的调用',
  },
};
