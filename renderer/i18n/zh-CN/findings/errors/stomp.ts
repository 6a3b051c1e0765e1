export const stomp = {
  'stomp-destination': {
    title: '`{value}` 不是有效的 STOMP 目的地',
    why: '`{client}` 在 `{method}` 帧中使用了它，该帧已被丢弃。Broker 只认 `/queue/`、`/topic/`、`/exchange/` 和 `/amq/queue/`，后面还要跟一个名称。`/app` 之类的前缀由 Broker 前面的应用服务器处理。',
    fix: '想让订阅者分担消息，用 `/queue/NAME`；想让每个订阅者各得一份，用 `/topic/KEY`。',
    variants: {
      slash: {
        title: 'STOMP 目的地 `{value}` 中多了斜杠',
        why: '`{client}` 在 `{method}` 帧中使用了它，该帧已被丢弃。有些 Broker 允许名称或路由键中带斜杠，但 RabbitMQ 不允许。',
        fix: '用点号分隔单词，或把斜杠写成 `%2F`。',
      },
      'temp-queue': {
        title: '`{value}` 只能用作 `reply-to`',
        why: '`{client}` 把它用作了 `{method}` 帧的目的地，该帧已被丢弃。只有它出现在 `SEND` 帧的 `reply-to` 中时，Broker 才会创建并订阅临时队列。',
        fix: '只在 `reply-to` 中使用它；应答时，发往所收到消息的 `reply-to`。',
      },
      'no-queue': {
        title: '队列 `{queue}` 不存在',
        why: '`{client}` 没有声明就订阅了它（`/amq/queue/` 不会声明队列），因此连接被关闭。',
        fix: '改为订阅 `/queue/{queue}`，这样会自动声明队列；或者改正名称。',
      },
      'no-exchange': {
        title: '交换机 `{exchange}` 不存在',
        why: '`{client}` 在 `{method}` 帧中使用了它，因此连接被关闭。STOMP 无法声明交换机。',
        fix: '先创建交换机，或者改正名称。',
      },
    },
  },
  'stomp-host': {
    title: '虚拟主机 `{name}` 不存在',
    why: '`{client}` 把它填在了 `CONNECT` 帧的 `host` 头中。RabbitMQ 把这个头当作虚拟主机，而很多客户端填的是服务器名。',
    fix: '把 `host` 设为虚拟主机（如 `/`），或者不填。',
  },
  'stomp-refused': {
    title: 'Broker 拒绝了 `{client}` 的 `{method}` 帧',
    why: 'Broker 返回了 `ERROR` 帧。客户端只有监听这种帧才能看到它。',
    fix: '改正响应中指出的问题。',
    variants: {
      'message-id': {
        why: '`message-id` 只能由 Broker 设置，因此这条消息被丢弃。程序连同全部消息头一起转发消息时，就会出现这种情况。',
        fix: '去掉这个头，或改名为 `amqp-message-id`。',
      },
      ack: {
        why: '它没有按所用 STOMP 版本的方式指明是哪一次投递，因此消息仍未确认。',
        fix: '1.2 版：把消息的 `ack` 头复制到 `id`。1.0 和 1.1 版：复制消息的 `message-id`。',
      },
      'late-ack': {
        why: '这条消息所属的订阅已经结束，因此在连接关闭之前，它会一直处于未确认状态。',
        fix: '先确认或拒绝每条消息，再发送 `UNSUBSCRIBE`。',
      },
      'unknown-tag': {
        why: '这条消息并没有在等待确认，因此连接被关闭。`ack:auto` 下的消息都不需要确认；`ack:client` 下，一次确认会涵盖该连接上更早的全部消息。',
        fix: '用 `ack:client-individual` 订阅，每条消息只确认一次。',
      },
      'duplicate-id': {
        why: '它已经有一个名为 `{value}` 的订阅，因此连接被关闭。',
        fix: '给每个订阅一个不同的 `id`。',
      },
      inequivalent: {
        why: '这个帧会声明队列 `{queue}`，而该队列已经存在，且 `{argument}` 不同，因此连接被关闭。',
        fix: '改用不声明队列的 `/amq/queue/{queue}`，或在帧的头中给出相同的设置。',
      },
      permission: {
        why: '订阅主题或交换机时需要一个专用的队列，而用户 `{user}` 的 `{argument}` 权限与这个队列的名称不匹配。',
        fix: '在“管理”中，让该用户的三项权限都能匹配以 `stomp-subscription-` 开头的名称。',
      },
      refused: {
        why: '消息被拒收了，例如因为队列已满。STOMP 无法表达拒收，只能不发回执并关闭连接。',
        fix: '等队列有空位后，重新连接并再次发送。',
      },
    },
  },
  'stomp-unreadable': {
    title: '无法解析 `{client}` 发来的帧',
    why: '这些字节不是有效的 STOMP（{reason}）。与 RabbitMQ 一样，连接被直接关闭，没有 `ERROR` 帧。',
    fix: '改正这个帧。',
    variants: {
      'content-length': {
        why: '它的 `content-length` 与消息体不符，因此连接被关闭。中文等非 ASCII 文本的字节数多于字符数。',
        fix: '按字节计算消息体的长度；如果是文本，也可以不写这个头。',
      },
      'too-large': {
        title: '`{client}` 发来的帧太大',
        why: '它超过了上限（{reason}）。与 RabbitMQ 一样，连接被直接关闭，没有 `ERROR` 帧。',
        fix: '减少每个帧的内容。',
      },
    },
  },
};
