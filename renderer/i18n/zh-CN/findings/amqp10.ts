export const amqp10Errors = {
  'bad-address': {
    title: '`{client}` 使用了旧式地址 `{value}`',
    why: '这是 RabbitMQ 3 的 v1 地址。RabbitMQ 4.3 会拒绝这种地址，而且地址不再会创建队列。',
    fix: '把它写成 `{meant}`。',
    variants: {
      'exchange-source': {
        title: '`{client}` 试图从交换机接收消息',
        why: '它的 `source` 是 `{value}`。交换机不存放消息，RabbitMQ 4.3 也不再为这样的链接创建队列。',
        fix: '把一个队列绑定到该交换机，然后从 `/queues/` 加队列名称的地址接收。',
      },
      malformed: {
        title: '`{value}` 不是有效的地址',
        why: '`{client}` 使用了它。地址的形式是 `/queues/QUEUE`、`/exchanges/EXCHANGE` 或 `/exchanges/EXCHANGE/KEY`，默认交换机只能写成 `/queues/QUEUE`。',
        fix: '使用其中一种形式，并对每个名称做百分号编码，例如把 `/` 写成 `%2F`。',
      },
      'no-to': {
        title: '`{client}` 的一条消息没有地址',
        why: '它的链接没有 `target`，所以每条消息都必须自己说明去向。',
        fix: '设置消息的 `to` 属性，或者给链接指定 `target`。',
      },
    },
  },
  'amqp10-refused': {
    title: 'Broker 拒绝了 `{client}` 的 `{method}`',
    why: '原因是：`{reason}`。在 AMQP 1.0 中，一次拒绝可能结束一个请求、一条链接、一个会话或整个连接，在“报文”标签页可以看到是哪一种。',
    fix: '改正响应中指出的问题。',
    variants: {
      unattached: {
        title: '`{client}` 使用了一条尚未建立的链接',
        why: '它为这条链接发送了 `{method}`，所以整个会话都被结束了。如果 `attach` 被拒绝，而客户端像 `rhea` 那样不等应答就授予信用，就会出现这种情况。',
        fix: '改正被拒绝的 `attach`，再开始一个新的会话。',
      },
    },
  },
};

export const amqp10Losses = {
  released: {
    title: '`{client}` 有 {count} 条消息得到了 `released`',
    why: '没有队列从交换机 `{exchange}` 接收它们，最近一条的路由键是 `{routingKey}`，Broker 一条也没有保留。许多客户端不会因此报错，所以不检查每条消息结果的程序会在不知不觉中丢掉它们。',
    fix: '先准备好接收它们的队列，再重新发送结果不是 `accepted` 的消息。',
  },
};

export const amqp10Notes = {
  'no-credit': {
    title: '`{client}` 没有给 `{queue}` 发放信用',
    why: '它的链接已经建立，有 {available} 条消息在等待，但 Broker 只会按消费者发放的信用发送消息，而信用从 0 开始。',
    fix: '建立链接后发放信用。',
    variants: {
      'used-up': {
        title: '`{client}` 在 `{queue}` 上的信用已用完',
        why: '它已结算收到的所有消息，还有 {available} 条在等待。与预取数不同，结算消息不会恢复信用。',
        fix: '随着消息被结算，继续发放信用。',
      },
    },
  },
  'never-settles': {
    title: '`{client}` 没有结算从 `{queue}` 收到的消息',
    why: '它持有 {held} 条消息已达 {heldMs}，一直没有给出结果。这些消息仍留在队列里，不会发给别人，并会在它的链接结束时退回。',
    fix: '处理完每条消息后接受（`accepted`）它，或者释放（`released`）、拒绝（`rejected`）它。',
  },
  'filter-ignored': {
    title: '`{client}` 的过滤器 `{filter}` 不起作用',
    why: '和 RabbitMQ 一样，Broker 忽略了它且没有报错，所以 `{queue}` 会投递本该被它挡住的消息。原因：`{reason}`。',
    fix: '改正这个过滤器。',
    variants: {
      'not-a-stream': {
        why: '只有流才有偏移量和过滤器，而 `{queue}` 不是流。和 RabbitMQ 一样，链接照样会建立。',
        fix: '改为从流读取，或者去掉这个过滤器。',
      },
    },
  },
  'window-closed': {
    title: '{alarm} 告警期间 `{client}` 无法发布消息',
    why: 'Broker 关闭了它各个会话的窗口，所以它的发送和管理请求都在客户端里等待。它仍然可以接收和结算消息。',
    fix: '解除告警后，它会自行继续。',
  },
};
