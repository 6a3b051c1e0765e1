import type { FindingWordsOf } from '#broker/contract';
import { amqp10Notes } from './amqp10.ts';

export const noteWords: FindingWordsOf<'note'> = {
  ...amqp10Notes,
  'misspelt-argument': {
    title: '参数 `{argument}` 不起作用',
    why: 'Broker 会接受不认识的参数，然后忽略它。`{client}` 想写的大概是 `{meant}`。',
    fix: '改正拼写，然后删除 `{name}`（其中的内容会丢失）并重新声明。',
  },
  'never-acks': {
    title: '`{client}` 还没有确认过 `{queue}` 的任何消息',
    why: '它持有 {held} 条消息已有 {heldMs}，预取数已用满，收不到更多消息。也可能只是处理得慢。',
    fix: '每条消息处理完后都要确认。',
    variants: {
      'no-prefetch': {
        why: '它持有 {held} 条消息，最早的已有 {heldMs}；确认之前，队列会一直保留它们。也可能只是处理得慢。',
      },
      uncommitted: {
        title: '`{client}` 还没有提交对 `{queue}` 的确认',
        why: '它的信道处于事务模式，确认要提交之后才生效，所以它持有 {held} 条消息已有 {heldMs}。',
        fix: '确认之后调用 `tx.commit`。',
      },
    },
    over: {
      title: '`{client}` 没有确认 `{queue}` 的任何消息就离开了',
      why: '它曾持有 {held} 条消息至少 {heldMs}。也可能只是处理得慢。',
    },
  },
  hoarding: {
    title: '`{client}` 持有 {held} 条消息时，`{idle}` 一条也没有',
    why: '它消费 `{queue}` 时没有限制预取数（0 就表示不限），所以不管多忙，都照样分到消息。',
    fix: '在消费之前设置预取数；耗时的任务设为 1。',
  },
  'prefetch-too-late': {
    title: '预取数 {prefetch} 对 `{queue}` 来说设得太晚了',
    why: '`{client}` 开始消费之后才设置它。预取数只对之后启动的消费者生效。',
    fix: '先调用 `basic.qos`，再调用 `basic.consume`。',
  },
  'prefetch-with-auto-ack': {
    title: '自动确认时，预取数 {prefetch} 不起作用',
    why: '预取数限制的是未确认的消息，而 `{client}` 以自动确认方式消费 `{queue}`，根本没有未确认的消息。',
    fix: '关闭自动确认，处理完再确认。',
  },
  'auto-ack-crash': {
    title: '`{client}` 收到自动确认的消息后不久就异常断开了',
    why: '它的连接没有正常关闭就断了。它刚从 `{queue}` 取走的 {delivered} 条消息已经离开队列，无论是否处理完。',
    fix: '关闭自动确认，处理完再确认，这样没处理完的消息才会回来。',
  },
  'wildcard-in-word': {
    title: '`{routingKey}` 里的通配符只是普通字符',
    why: '`*` 和 `#` 只有单独成词时才是通配符，所以在 `{exchange}` 的这个绑定里，那个单词只匹配它自己。',
    fix: '在单词和通配符之间加一个点，例如 `china.*`；发布的路由键也要在同样的位置加点。',
  },
  'wildcard-on-direct': {
    title: '在直连交换机上，`{routingKey}` 不是模式',
    why: '交换机 `{exchange}` 只做精确比较。只有主题交换机才识别 `*` 和 `#`。',
    fix: '改用主题交换机，或逐个绑定路由键。',
  },
  'ignored-header': {
    title: '这个绑定会忽略消息头 `{header}`',
    why: '交换机 `{exchange}` 匹配时会跳过以 `x-` 开头的名字，所以它的值不影响结果。',
    fix: '先解除这个绑定，再换一个消息头名字绑定，或把 `x-match` 设为 `all-with-x` 或 `any-with-x` 后绑定。',
  },
  'bindings-add-up': {
    title: '队列 `{queue}` 仍然绑定着 `{oldKey}`',
    why: '`{client}` 用 `{routingKey}` 把它绑定到 `{exchange}`。绑定是累加的，`{creator}` 最后一次在 {declaredAt} 声明的那个绑定照样生效。',
    fix: '如果新路由键是用来替换旧的，请解除旧绑定。',
  },
  'shared-queue': {
    title: '{consumers} 个消费者共用 `{queue}`',
    why: '每条消息只会交给其中一个。工作队列就是这样分担任务的。',
    fix: '如果每个消费者都要收到全部消息，就各给一个队列，并都绑定到同一个扇出交换机。',
  },
  'transient-messages': {
    title: '`{queue}` 的 {messages} 条消息中，重启后能保留 {surviving} 条',
    why: '队列是持久的，但它只保留持久化消息。',
    fix: '以 `delivery_mode` 2 发布。',
  },
  'missing-dead-letter-exchange': {
    title: '死信交换机 `{exchange}` 不存在',
    why: '队列 `{queue}` 指定了它。在它创建之前，这个队列的死信无处可去。',
    fix: '声明该交换机，并给它绑定一个队列。',
    variants: {
      reserved: { fix: '改用别的交换机：以 `amq.` 开头的交换机无法声明。' },
    },
  },
  'priority-ignored': {
    title: '队列 `{queue}` 会忽略优先级',
    why: '它的消息带有不同的优先级，但声明时没有设置 `x-max-priority`，所以仍然先进先出。',
    fix: '声明一个带 `x-max-priority` 的新队列。',
  },
  'closed-after-consume': {
    title: '`{client}` 开始消费 {afterMs} 后就关闭了',
    why: '它没有从 `{queue}` 收到任何消息。多数客户端的消费调用会立即返回，程序可能不等消息就运行到结尾，或走出 `try`-with-resources 代码块。',
    fix: '只要还想收消息，就保持信道和连接打开。',
  },
  'passive-probe': {
    title: '`{client}` 查询了当时不存在的 `{name}`',
    why: '被动声明用来询问对象是否存在，答案为“否”时信道会被关闭。',
    fix: '如果本意如此，打开新的信道继续即可。想创建它，声明时去掉 `passive`。',
    variants: {
      reserved: { fix: '如果本意如此，打开新的信道继续即可。' },
    },
  },
  'transient-queue': {
    title: 'RabbitMQ 4.3 会拒绝队列 `{queue}`',
    why: '它既不持久也不独占。在这里可以用，但 RabbitMQ 4.3 默认会关闭连接。',
    fix: '删除它，再声明为持久队列或独占队列。',
  },
  'small-frame-max': {
    title: 'RabbitMQ 4.1 及以上版本会拒绝 `{client}`',
    why: '它要求的 `frame_max` 是 {frameMax}。在这里可以用，但那些版本的下限是 8192。',
    fix: '把 `frame_max` 调到 8192 或更大，或升级客户端（amqplib 需 0.10.7 及以上）。',
  },
  'global-prefetch': {
    title: '`{client}` 使用了全局预取',
    why: '在这里它限制整个信道，而 RabbitMQ 4.3 会把它当作每个消费者各自的上限。',
    fix: '设置预取数时把 `global` 设为 false。',
  },
  'plugin-exchange': {
    title: '交换机 `{exchange}` 在 RabbitMQ 上需要插件',
    why: '`{type}` 类型在这里是内置的，未装插件的 RabbitMQ 会拒绝它。',
    fix: '在 RabbitMQ 上启用 `{plugin}`。',
    variants: {
      archived: {
        title: 'RabbitMQ 4.3 会拒绝交换机 `{exchange}`',
        why: '`{type}` 类型在这里是内置的。在 RabbitMQ 上它来自一个插件，而该插件已经归档。',
        fix: '删除这个交换机，改为发布到一个带 `x-message-ttl` 和 `x-dead-letter-exchange`、且没有消费者的队列。',
      },
    },
  },
  'java-serialised': {
    title: '`{client}` 在发送 Java 序列化对象',
    why: '消息体是序列化的 `{javaClass}`，只有带相同类的 Java 程序才能读取。这是 Spring AMQP 的默认行为。',
    fix: '改为发送 JSON；在 Spring 中设置 JSON 消息转换器即可。',
  },
  'misplaced-argument': {
    title: '参数 `{argument}` 放在这里不起作用',
    why: '它是队列的参数。`{client}` 把它传给了交换机 `{exchange}`，交换机会接受并忽略它。',
    fix: '在声明队列时传入它；如果队列已存在，要先删除。',
    variants: {
      binding: { why: '它是队列的参数。`{client}` 把它传给了 `{queue}` 的绑定，在那里它不会设置任何东西。' },
      header: {
        why: '它是队列的参数。`{client}` 把它放进了消息头，Broker 只会原样转发，不会理会。',
        fix: '改为设置消息的 `expiration` 属性。',
      },
      queue: {
        why: '它是交换机的参数。`{client}` 把它传给了队列 `{queue}`，队列会接受并忽略它。',
        fix: '在声明交换机时传入它；如果交换机已存在，要先删除。',
      },
    },
  },
  'delay-ignored': {
    title: '在 `{exchange}` 上，消息头 `x-delay` 不会造成延迟',
    why: '只有 `x-delayed-message` 交换机才识别它，所以 `{client}` 发布的消息立即就被路由了。',
    fix: '把消息发到一个设置了 `x-message-ttl`、没有消费者的队列，并让它的死信进入真正的队列。',
  },
  'stopped-acking': {
    title: '`{client}` 不再确认 `{queue}` 的消息了',
    why: '它确认过一些，但预取数被 {held} 条消息占满已有 {heldMs}，收不到更多消息。也可能只是处理得慢。',
    fix: '处理函数的每条路径都要确认或拒绝，出错时也不例外。',
    over: {
      title: '`{client}` 离开之前已不再确认 `{queue}` 的消息',
      why: '它确认过一些，之后预取数被 {held} 条消息占满了至少 {heldMs}。也可能只是处理得慢。',
    },
  },
  'unlimited-prefetch': {
    title: '`{client}` 手里积压了 `{queue}` 的 {held} 条未确认消息',
    why: '它消费时没有限制预取数（0 就表示不限）。未确认的消息会占用它的内存，后来启动的消费者也分不到这些消息。',
    fix: '在消费之前设置预取数；想一次只处理一条就设为 1。',
  },
  'stream-starts-at-end': {
    title: '`{client}` 没有收到 `{queue}` 中已有的 {messages} 条消息',
    why: '它消费时没有指定 `x-stream-offset`，这时流只投递之后发布的消息。',
    fix: '想读取它们，消费时把 `x-stream-offset` 设为 `first`。',
    variants: {
      link: {
        why: '它的链接没有指定偏移量，这时流只投递此后发布的消息。',
        fix: '要读取它们，请把过滤器 `rabbitmq:stream-offset-spec` 设为 `first`。',
      },
      next: {
        why: '它从 `next` 开始订阅，这是流客户端的默认位置，所以只会收到之后发布的消息。',
        fix: '想读取它们，从 `first` 或它保存过的偏移量开始订阅。',
      },
    },
  },
  'repeats-dropped': {
    title: '`{queue}` 把 `{client}` 的 {count} 次发布当作重复丢弃了',
    why: '这个生产者名为 `{reference}`，发来的发布编号是 {id}，而这个名称已经用到了 {highest}。这样的发布会收到发布确认，但不会保存。对重发的消息这是对的；如果程序每次运行都从头编号，新消息就丢了。',
    fix: '发布新消息时，先查询上一个发布编号再接着编号，或者不给生产者取名。',
  },
  'busy-polling': {
    title: '队列 `{queue}` 为空时，几秒内被轮询了 {polls} 次',
    why: '`{client}` 在循环调用 `basic.get`，每次调用都要与 Broker 往返一次。',
    fix: '改用 `basic.consume`，消息一到 Broker 就会推送。',
  },
  'retry-loop': {
    title: '有一条消息已经绕经 `{queue}` {laps} 次',
    why: '它每次都被拒绝、成为死信，然后又绕回来。Broker 不限制这种循环，投递次数上限也不统计它。',
    fix: '读取消息头 `x-death` 中的 `count`，重试几次后就把它发布到搁置队列并确认。',
    variants: {
      republished: {
        why: '`{client}` 每次都重新发布它，它又作为死信回来。Broker 对新发布的消息会重新记录 `x-death`，所以其中的 `count` 一直是 1。',
        fix: '用自己的消息头记录重试次数，几次之后就把它发布到搁置队列。',
      },
    },
  },
  'channel-leak': {
    title: '`{client}` 开着 {channels} 个不消费的信道',
    why: '信道不主动关闭就会一直开着，而这个连接最多只能有 {channelMax} 个。',
    fix: '只开一个信道反复使用，或每个信道用完就关闭。',
  },
  'consumer-leak': {
    title: '`{client}` 的一个信道在 `{queue}` 上有 {consumers} 个消费者',
    why: '每次 `basic.consume` 都会新增一个消费者，不取消就一直存在，旧的消费者照样会分走消息。',
    fix: '只在程序启动时消费一次，或每个消费者用完就取消。',
  },
  'connection-leak': {
    title: '`{client}` 开着 {connections} 个不消费的连接',
    why: '它们来自同一地址、名字相同，而连接不主动关闭就会一直开着。也可能是同一个程序运行了多个实例。',
    fix: '在程序启动时打开一个连接，反复使用。',
  },
  'connection-churn': {
    title: '`{client}` 每发一条消息就新建一个连接',
    why: '短时间内有 {connections} 个连接都只发布了一条消息就关闭。每建立一个连接都要多次往返。',
    fix: '在程序启动时打开一个连接，反复使用。',
  },
  'shadowed-policy': {
    title: '策略 `{policy}` 没有应用到 `{name}`',
    why: '它虽然匹配，但只有一条策略会生效，而 `{winner}` 的优先级更高。策略不会合并，所以 `{policy}` 的这些键在这里不起作用：{keys}。',
    fix: '为 `{name}` 单独设一条策略，包含两者中需要的键，并让优先级大于 {priority}。',
    variants: {
      tie: {
        why: '它虽然匹配，但只有一条策略会生效，`{winner}` 与它优先级相同并被选中。策略不会合并，所以 `{policy}` 的这些键在这里不起作用：{keys}。',
      },
      operator: {
        title: '运维策略 `{policy}` 没有应用到 `{name}`',
        why: '它虽然匹配，但只有一条运维策略会生效，这里生效的是 `{winner}`。运维策略之间不会合并，所以 `{policy}` 的这些键在这里不起作用：{keys}。',
        fix: '为 `{name}` 单独设一条运维策略，包含两者中需要的键，并让优先级大于 {priority}。',
      },
      unsupported: {
        why: '它虽然匹配，但只要策略里有 `{type}` 队列不支持的键，整条策略就不会应用：{keys}。',
        fix: '为 `{type}` 队列另设一条不含这些键的策略。',
      },
    },
  },
  'overridden-policy': {
    title: '队列 `{queue}` 没有采用策略 `{policy}` 的 `{key}`',
    why: '它声明时带有 `x-{key}`。参数优先于策略；两个限制值则取较小的。',
    fix: '想由策略决定，就取完消息、删除队列，再不带 `x-{key}` 重新声明。',
  },
  'missing-alternate-exchange': {
    title: '备用交换机 `{alternate}` 不存在',
    why: '交换机 `{exchange}` 指定了它。在它创建之前，没有匹配任何绑定的消息无处可去。',
    fix: '把它声明为扇出交换机，并给它绑定一个队列。',
  },
  'transient-exchange': {
    title: '重启会使 `{queue}` 与 `{exchange}` 的绑定消失',
    why: '队列是持久的，交换机却不是，所以重启后队列还在，这个绑定却没有了。',
    fix: '删除交换机，把它声明为持久交换机，再重新绑定。',
  },
  'expires-before-ttl': {
    title: '队列 `{queue}` 可能比它的消息先过期',
    why: '它闲置 {expiresMs} 就会被删除，而消息要过 {ttlMs} 才成为死信。发布消息不算使用，队列过期时消息也不会成为死信。',
    fix: '去掉队列的过期时间。',
  },
  'priority-capped': {
    title: '队列 `{queue}` 把优先级 {priority} 当作 {maxPriority}',
    why: '这已是它的最高优先级，所以优先级不低于 {maxPriority} 的消息之间仍然先进先出。',
    fix: '发布时使用 0 到 {maxPriority} 的优先级。',
  },
  'rejected-for-good': {
    title: '队列 `{queue}` 丢弃了 {count} 条被拒绝的消息',
    why: '如果队列没有死信交换机，被拒绝（`basic.reject` 或 `basic.nack`）且不重新入队的消息就此消失。这也可能是有意为之。',
    fix: '要保留这类消息，请给队列设置死信交换机，并在该交换机上绑定一个队列。',
  },
  'expired-for-good': {
    title: '队列 `{queue}` 丢弃了 {count} 条过期消息',
    why: '队列没有死信交换机，存活时间到期的消息就此消失。这也可能是有意为之。',
    fix: '要保留这类消息，请给队列设置死信交换机，并在该交换机上绑定一个队列。',
  },
  'dead-letters-retained': {
    title: '队列 `{queue}` 中滞留了 {retained} 条死信',
    why: '它的死信交换机 `{exchange}` 不存在。在 `at-least-once` 策略下，队列会保留死信并不断重试。',
    fix: '声明该交换机，并在上面绑定一个队列。',
    variants: {
      unroutable: {
        why: '`{exchange}` 上没有队列接收路由键 `{key}`。在 `at-least-once` 策略下，队列会保留死信并不断重试。',
        fix: '添加一个能从 `{exchange}` 收到该路由键的队列。',
      },
      cycle: {
        why: '交换机 `{exchange}` 只通向这些消息曾在其中成为死信的队列。在 `at-least-once` 策略下，队列会保留死信并不断重试。',
        fix: '改用通向其他队列的死信交换机或死信路由键。',
      },
      full: {
        why: '队列 `{target}` 已满。在 `at-least-once` 策略下，源队列会保留死信并不断重试。',
        fix: '消费 `{target}` 中的消息，或调高它的长度上限。',
      },
      unset: {
        why: '它已经没有死信交换机，死信无处可去。RabbitMQ 在这种情况下会直接删除它们。',
        fix: '重新给它设置死信交换机，并在上面绑定一个队列。',
      },
    },
  },
  'at-least-once-ignored': {
    title: '队列 `{queue}` 的 `at-least-once` 死信策略没有生效',
    why: '只有溢出行为是 `reject-publish` 时该策略才生效；在此之前，没有队列接收的死信会被丢弃。',
    fix: '把溢出行为设为 `reject-publish`。',
  },
  'ignored-value': {
    title: '`{argument}` 的值不起作用',
    why: '`{client}` 传入的 `{value}` 不是整数。仲裁队列会接受它，但投递次数上限仍是 {limit}。',
    fix: '取完消息并删除队列，再传入整数。',
  },
  'unacked-gets': {
    title: '`{client}` 还没有确认用 `basic.get` 从 `{queue}` 取走的消息',
    why: '它持有 {held} 条消息，信道关闭时这些消息会回到队列。也可能只是处理得慢。',
    fix: '每条消息处理完后都要确认。',
  },
  'stomp-durable-auto-delete': {
    title: '`{client}` 对 `{routingKey}` 的持久订阅会在断开连接时结束',
    why: '只写 `durable:true` 时，订阅的队列仍是自动删除的：订阅者一离开，队列就被删除，离线期间的消息不会保留。',
    fix: '在 `SUBSCRIBE` 帧中加上 `auto-delete:false`。',
  },
  'key-ignored': {
    title: '队列 `{queue}` 用 `{boundKey}` 绑定，却收到了路由键为 `{routingKey}` 的消息',
    why: '`{exchange}` 是扇出交换机，它不看路由键，给每个绑定的队列都发一份。',
    fix: '想按路由键分发，请改用直连交换机或主题交换机。',
  },
  'mqtt-dot-in-topic': {
    title: '主题 `{topic}` 中的点号也会分隔层级',
    why: '`{client}` 用了这个主题，它变成了 `{key}`。RabbitMQ 分不清点号和斜杠，所以 `+` 跨不过点号，订阅者看到的是 `{arrives}`。',
    fix: '主题里不要用点号，可以改用 `-` 或 `_`。',
  },
  'mqtt-qos-lowered': {
    title: '`{client}` 请求 QoS 2，得到的是 1',
    why: 'RabbitMQ 只支持 QoS 0 和 1，所以 `{topic}` 的消息可能到达两次。',
    fix: '以 QoS 1 订阅，并让处理可以安全地重复。',
  },
  'mqtt-retained-wildcard': {
    title: '过滤器 `{topic}` 收不到保留消息',
    why: '`{retained}` 有一条与它匹配的保留消息。与 `Mosquitto` 不同，RabbitMQ 只按完整的主题查找保留消息。',
    fix: '用完整的主题逐个订阅有保留消息的主题。',
  },
  'mqtt-shared-subscription': {
    title: '`{topic}` 在这里不是共享订阅',
    why: 'RabbitMQ 没有共享订阅，它把 `$share` 当作普通层级，所以 `{client}` 收不到它想要的消息。',
    fix: '要分担任务，请把一个队列绑定到交换机，让工作进程通过 AMQP 消费它。',
  },
};
