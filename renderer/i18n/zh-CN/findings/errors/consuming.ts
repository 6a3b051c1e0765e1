export const consuming = {
  'double-ack': {
    title: '标签为 {tag} 的投递被确认了两次',
    why: '它在 `{client}` 的信道 {channel} 上已经被确认或拒绝过。带 `multiple` 的 `basic.ack`、`basic.nack` 以及 `basic.recover` 会连同之前的标签一起处理，有些框架也会替你确认。',
    fix: '每次投递只确认一次。如果完成的顺序不固定，确认时不要带 `multiple`。',
  },
  'ack-with-auto-ack': {
    title: '标签为 {tag} 的投递是自动确认的，却又被确认或拒绝了',
    why: '`noAck` 或 `autoAck` 为 true 的意思是“不要等确认”。已有 {delivered} 条消息离开队列 `{queue}` 发往 `{client}`，无论是否处理完。',
    fix: '关闭自动确认，或者去掉确认调用。',
    variants: {
      reply: {
        why: '它是发给 `{client}` 的直接应答，这类应答总是自动确认的。',
        fix: '去掉确认调用。',
      },
    },
  },
  'ack-on-wrong-channel': {
    title: '信道 {channel} 从未投递过标签 {tag}',
    why: '投递标签在每个信道上从 1 开始计数，并随信道一起失效，所以别的信道或重连之前的标签都无效。`{client}` 在 `{method}` 中发送了这个标签。',
    fix: '消息从哪个信道来，就在哪个信道上用它自带的标签确认。',
  },
  'ack-timeout': {
    title: '来自 `{queue}` 的投递没有按时确认',
    why: '`{client}` 持有它 {heldMs}，超过了 {timeoutMs} 的时限，所以 Broker 收回了消息，并结束了消费者或其信道。',
    fix: '尽早确认，或调大 Broker 的 `consumer_timeout`。',
    variants: {
      link: {
        why: '`{client}` 持有它 {heldMs}，超过了 {timeoutMs} 的上限，所以 Broker 收回了它。在结算这次投递之前，这条链接不会再收到消息。',
        fix: '尽早结算，或者调高链接的 `rabbitmq:consumer-timeout`。',
      },
      queue: { fix: '尽早确认，或调大队列的超时时间。' },
      consumer: { fix: '尽早确认，或调大它传给 `basic.consume` 的 `x-consumer-timeout`。' },
    },
  },
  'exclusive-consumer': {
    title: '队列 `{queue}` 不能与独占消费者共用',
    why: '`{owner}` 当时正在消费它，而它或 `{client}` 的消费者要求独占。',
    fix: '停掉其他消费者，或两边都去掉 `exclusive`。想要备用消费者，请改用带 `x-single-active-consumer` 的新队列，并去掉 `exclusive`。',
    variants: {
      'single-active': {
        title: '队列 `{queue}` 不接受独占消费者',
        why: '它设置了 `x-single-active-consumer`，本来就一次只投递给一个消费者，而 `{client}` 又要求了 `exclusive`。',
        fix: '消费时去掉 `exclusive`。',
      },
    },
  },
  'duplicate-consumer-tag': {
    title: '消费者标签 `{value}` 已被占用',
    why: '一个标签在信道上只对应一个消费者。`{client}` 在信道 {channel} 上用了两次，所以连接被关闭了。',
    fix: '把标签留空让 Broker 生成，或先取消前一个消费者再复用标签。',
  },
  'stream-misused': {
    title: '消费流 `{queue}` 需要预取数和手动确认',
    why: '流靠确认来得知消费者还能接收多少，而 `{client}` 消费时没有设置预取数，或使用了自动确认。',
    fix: '先调用 `basic.qos`，关闭自动确认再消费，并确认每条消息。',
    variants: {
      get: {
        title: '流 `{queue}` 不能用 `basic.get` 读取',
        why: '流没有可以取走的队首，每个消费者都从自己的位置往后读。`{client}` 的连接已被关闭。',
        fix: '改为消费：设置预取数、手动确认，并指定 `x-stream-offset`（如 `first`）。',
      },
      purge: {
        title: '流 `{queue}` 不能清空',
        why: '流只会按保留限制丢弃消息。`{client}` 的连接已被关闭。',
        fix: '想清空它，就删除后重新声明，并恢复绑定。',
      },
    },
  },
  'get-on-single-active': {
    title: '队列 `{queue}` 不能用 `basic.get` 读取',
    why: '它是带 `x-single-active-consumer` 的仲裁队列，只把消息交给当前活跃的消费者。',
    fix: '改用 `basic.consume`。',
  },
  'queue-deleted-under-consumer': {
    title: '`{client}` 正在消费时，队列 `{queue}` 被删除了',
    why: '`{deleter}` 删除了它，消费者随之结束。信道不会关闭，而重新声明的队列也不会恢复原来的消费者。',
    fix: '删除队列前先取消它的消费者；或处理 `basic.cancel`（在 amqplib 中是一条 `null` 消息），重新声明并消费。',
  },
  'consumer-revoked': {
    title: '`{client}` 失去了消费 `{queue}` 的权限',
    why: '它依赖的用户 `{user}` 的权限被收回，所以 Warren 取消了这个消费者。RabbitMQ 则会让它继续运行。',
    fix: '如果这不是本意，请恢复权限，并让程序重新消费。',
  },
};
