export const protocol = {
  'not-implemented': {
    title: '预取数不能按字节设置',
    why: '`{client}` 设置了 RabbitMQ 不支持的 `prefetch_size`，所以连接被关闭了。在 pika 和 .NET 中它是第一个参数。',
    fix: '让 `prefetch_size` 保持为 0，改为设置 `prefetch_count`。',
    variants: {
      recover: {
        title: '`basic.recover` 必须重新入队',
        why: '`{client}` 把 `requeue` 设成了 RabbitMQ 不支持的 false，所以连接被关闭了。',
        fix: '把 `requeue` 设为 true。',
      },
      flow: {
        title: '`channel.flow` 不能暂停投递',
        why: '`{client}` 把 `active` 设成了 RabbitMQ 不支持的 false，所以连接被关闭了。',
        fix: '想暂停就取消消费者，想恢复就重新消费。',
      },
    },
  },
  'channel-not-open': {
    title: '`{client}` 使用了没有打开的信道',
    why: '它在已关闭或从未打开的信道上发送了 `{method}`，所以连接也被关闭了。',
    fix: '信道关闭后要打开新的信道，并且只用新的。',
  },
  'channel-reopened': {
    title: '`{client}` 两次打开了信道 {channel}',
    why: '这个编号在它的连接上已被占用，连接因此被关闭。',
    fix: '让每个打开的信道使用不同的编号。',
  },
  'unexpected-method': {
    title: '`{client}` 在不该发送的地方发送了 `{method}`',
    why: '此时在该信道上，Broker 不接受客户端发来这个方法，所以连接被关闭了。',
    fix: '去掉这次调用；“报文”标签页能看到它的位置。',
  },
  'unexpected-frame': {
    title: '`{client}` 发来的帧顺序不对',
    why: '一次发布由方法帧、内容头帧和消息体帧组成，在同一信道上中间不能夹杂别的帧。多个线程共用一个信道就可能打乱这个顺序。',
    fix: '每次发布都要完整地发出；让每个线程使用自己的信道。',
    variants: {
      'no-channel': {
        why: '它发送的帧不能用在所指定的信道上：消息内容需要已打开的信道，心跳只能用信道 0。',
        fix: '只在已打开的信道上发布。',
      },
    },
  },
  'frame-too-large': {
    title: '`{client}` 发来的帧太大',
    why: '它有 {value} 字节，超过了连接的 `frame_max`。消息体可以拆成多帧，消息头和方法参数却不能。',
    fix: '消息头和参数要小，大的内容放进消息体。',
    variants: {
      body: {
        why: '它带有 {value} 字节的消息体，超过了连接的 `frame_max`。',
        fix: '按 `connection.tune-ok` 中约定的 `frame_max`，把消息体拆成多帧。',
      },
    },
  },
  'malformed-frame': {
    title: '无法解析 `{client}` 发来的帧',
    why: '它的字节不符合 AMQP 0-9-1，所以连接被关闭了。',
    fix: '对照“报文”标签页里最后的几帧，按响应内容改正。',
  },
  'internal-error': {
    title: 'Warren 在为 `{client}` 服务时出错',
    why: '这是 Broker 自身的问题。它关闭了该连接，并把详情写入了日志。',
    fix: '重新连接，并重新发布没有收到确认的消息。',
  },
  'channel-error': {
    title: 'Broker 关闭了 `{client}` 的信道 {channel}',
    why: '它拒绝了 `{method}`，这个信道不能再用了。',
    fix: '按响应内容改正后，打开新的信道。',
  },
  'connection-error': {
    title: 'Broker 关闭了 `{client}` 的连接',
    why: '原因见响应内容，“报文”标签页能看到此前的帧。',
    fix: '按响应内容改正后重连。',
  },
};
