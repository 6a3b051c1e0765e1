import type { FindingWordsOf } from '#broker/contract';

export const noteWords: FindingWordsOf<'note'> = {
  'misspelt-argument': {
    title: '参数 `{argument}` 不起作用',
    why: 'Broker 会接受不认识的参数，然后忽略它。`{client}` 想写的大概是 `{meant}`。',
    fix: '改正拼写，然后删除 `{name}` 并重新声明。',
  },
  'never-acks': {
    title: '`{client}` 还没有确认过 `{queue}` 的任何消息',
    why: '它持有 {held} 条消息已有 {heldMs}，预取已满，其他消息只能等着。处理得慢看起来也是这样。',
    fix: '每条消息处理完后都要确认。',
  },
  hoarding: {
    title: '`{client}` 持有 {held} 条消息，而 `{idle}` 一条也没有',
    why: '它消费 `{queue}` 时没有设置预取。预取为 0 表示不限，所以不管多忙，它都照样分到消息。',
    fix: '在消费之前设置预取；耗时的任务设为 1。',
  },
  'prefetch-too-late': {
    title: '预取值 {prefetch} 对 `{queue}` 来说设得太晚了',
    why: '`{client}` 开始消费之后才设置它。预取只对之后启动的消费者生效。',
    fix: '先调用 `basic.qos`，再调用 `basic.consume`。',
  },
  'prefetch-with-auto-ack': {
    title: '自动确认时，预取值 {prefetch} 不起作用',
    why: '预取限制的是未确认的消息，而 `{client}` 以自动确认方式消费 `{queue}`，根本没有未确认的消息。',
    fix: '关闭自动确认，处理完再确认。',
  },
  'auto-ack-crash': {
    title: '`{client}` 收到自动确认的消息后不久就消失了',
    why: '它的套接字没有正常关闭就断了。它刚从 `{queue}` 取走的 {delivered} 条消息已经离开队列，无论是否处理完。',
    fix: '关闭自动确认，处理完再确认，这样没处理完的消息才会回来。',
  },
  'wildcard-in-word': {
    title: '`{routingKey}` 里的通配符只是普通字符',
    why: '`*` 和 `#` 只有单独成词时才是通配符，所以 `{exchange}` 上的这个绑定只匹配一模一样的文本。',
    fix: '在单词和通配符之间加一个点，例如 `china.*`。',
  },
  'wildcard-on-direct': {
    title: '在 direct 交换机上，`{routingKey}` 不是模式',
    why: '交换机 `{exchange}` 只做精确比较。只有 topic 交换机才识别 `*` 和 `#`。',
    fix: '改用 topic 交换机，或逐个绑定路由键。',
  },
  'ignored-header': {
    title: '这个绑定会忽略消息头 `{header}`',
    why: '交换机 `{exchange}` 匹配时会跳过以 `x-` 开头的名字，所以任何值都能通过。',
    fix: '给消息头改名，或把 `x-match` 设为 `all-with-x` 或 `any-with-x`。',
  },
  'bindings-add-up': {
    title: '队列 `{queue}` 仍然绑定着 `{oldKey}`',
    why: '`{client}` 用 `{routingKey}` 把它绑定到 `{exchange}`。绑定是累加的，`{creator}` 最后一次在 {declaredAt} 声明的那个绑定照样生效。',
    fix: '如果新路由键是用来替换旧的，请解除旧绑定。',
  },
  'shared-queue': {
    title: '{consumers} 个消费者轮流消费 `{queue}`',
    why: '每条消息只会交给其中一个。工作队列就是这样分担任务的。',
    fix: '如果每个消费者都要收到全部消息，就各给一个队列，并都绑定到同一个交换机。',
  },
  'transient-messages': {
    title: '`{queue}` 的 {messages} 条消息中，只有 {surviving} 条能在重启后保留',
    why: '队列是持久的，但它只保留以持久方式发布的消息。',
    fix: '以 `delivery_mode` 2 发布。',
  },
  'missing-dead-letter-exchange': {
    title: '死信交换机 `{exchange}` 不存在',
    why: '队列 `{queue}` 指定了它。在它创建之前，这个队列的死信都会消失。',
    fix: '声明该交换机，并给它绑定一个队列。',
  },
  'priority-ignored': {
    title: '队列 `{queue}` 会忽略优先级',
    why: '它的消息带有不同的优先级，但声明时没有设置 `x-max-priority`，所以仍然先进先出。',
    fix: '声明一个带 `x-max-priority` 的新队列。',
  },
  'closed-after-consume': {
    title: '`{client}` 开始消费 {afterMs} 后就关闭了',
    why: '它没有从 `{queue}` 收到任何消息。消费调用会立即返回，所以 `try`-with-resources 或 `with` 代码块一结束，连接就关闭了。',
    fix: '只要还想收消息，就保持连接打开。',
  },
  'passive-probe': {
    title: '`{client}` 查询了不存在的 `{name}`',
    why: '被动声明用来询问对象是否存在，答案为“否”时信道会被关闭。',
    fix: '如果本意如此，打开新的信道继续即可。想创建它，声明时去掉 `passive`。',
  },
  'transient-queue': {
    title: 'RabbitMQ 4.3 会拒绝队列 `{queue}`',
    why: '它既不持久也不独占。在这里可以用，但 RabbitMQ 4.3 默认会关闭连接。',
    fix: '把它声明为持久队列或独占队列。',
  },
  'small-frame-max': {
    title: 'RabbitMQ 4.1 及以上版本会拒绝 `{client}`',
    why: '它要求的 `frame_max` 是 {frameMax}。在这里可以用，但那些版本的下限是 8192。',
    fix: '升级客户端（amqplib 需 0.10.7 及以上），或调大 `frame_max`。',
  },
  'global-prefetch': {
    title: '`{client}` 使用了全局预取',
    why: '在这里它限制整个信道，而 RabbitMQ 4.3 会把它当作每个消费者各自的上限。',
    fix: '设置预取时把 `global` 设为 false。',
  },
  'plugin-exchange': {
    title: '交换机 `{exchange}` 在 RabbitMQ 上需要插件',
    why: '`{type}` 类型在这里是内置的，未装插件的 RabbitMQ 会拒绝它。',
    fix: '在 RabbitMQ 上启用 `{plugin}`。',
  },
  'java-serialised': {
    title: '`{client}` 在发送 Java 序列化对象',
    why: '消息体是序列化的 `{javaClass}`，只有带相同类的 Java 程序才能读取。这是 Spring AMQP 的默认行为。',
    fix: '改用 JSON 转换器，例如 `Jackson2JsonMessageConverter`。',
  },
};
