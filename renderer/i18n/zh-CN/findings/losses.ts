import type { FindingWordsOf } from '#broker/contract';

export const lossWords: FindingWordsOf<'loss'> = {
  unroutable: {
    title: '交换机 `{exchange}` 丢弃了 {count} 条消息',
    why: '`{client}` 发布的消息没有匹配任何绑定，最近一条的路由键是 `{routingKey}`。交换机不存消息，收到发布确认也不代表“已路由”。',
    fix: '先绑定队列再发布，或改正路由键。想得知这类消息，可以用 `mandatory` 发布，或设置备用交换机。',
  },
  'no-queue-for-key': {
    title: '{count} 条消息发往了不存在的队列 `{routingKey}`',
    why: '`{client}` 发布到默认交换机，它把路由键当作队列名。发布消息不会创建队列。',
    fix: '先声明队列再发布，或改正路由键。',
  },
  'requeue-loop': {
    title: '有一条消息反复回到 `{queue}`',
    why: '`{client}` 已让它重新入队 {requeues} 次。失败过的消息多半还会失败，还会拖住其他消息。',
    fix: '拒绝它且不重新入队，让它进入死信队列；或使用带 `x-delivery-limit` 的仲裁队列。',
  },
  'auto-deleted': {
    title: '队列 `{queue}` 被删除时还有 {count} 条消息',
    why: '它是自动删除队列，最后一个消费者离开时就被删除了。',
    fix: '想在无人消费时保留消息，请使用不自动删除的持久队列。',
  },
  'owner-left': {
    title: '队列 `{queue}` 被删除时还有 {count} 条消息',
    why: '它是独占队列，`{client}` 断开时就被删除了。',
    fix: '想在无人消费时保留消息，请使用非独占的持久队列。',
  },
  'queue-expired': {
    title: '队列 `{queue}` 过期时还有 {count} 条消息',
    why: '它闲置的时间达到了 `x-expires`。发布消息不算使用，其中的消息也不会成为死信。',
    fix: '调大或去掉 `x-expires`。',
  },
  'lost-in-restart': {
    title: '重启使 `{queue}` 丢失了 {count} 条消息',
    why: '只有队列是持久的，并且消息本身也以持久方式发布，消息才能在重启后保留。',
    fix: '把队列声明为持久队列，并以 `delivery_mode` 2 发布。',
  },
  'expired-behind-head': {
    title: '有一条过期消息卡在 `{queue}` 里',
    why: '它的 {ttlMs} 已经到期，但只有队首的消息才会过期，而排在它前面的消息还没到期。',
    fix: '每种延迟各用一个队列，并设置 `x-message-ttl`。',
  },
  'dead-letter-no-exchange': {
    title: '来自 `{queue}` 的 {count} 条死信消失了',
    why: '它的死信交换机 `{exchange}` 不存在。Broker 对此不会报错。',
    fix: '声明该交换机，并给它绑定一个队列。',
  },
  'dead-letter-unroutable': {
    title: '来自 `{queue}` 的 {count} 条死信消失了',
    why: '`{exchange}` 上没有队列接收路由键 `{routingKey}`。除非设置了 `x-dead-letter-routing-key`，死信会沿用原来的路由键。',
    fix: '用这个路由键绑定一个队列，或设置 `x-dead-letter-routing-key`。',
  },
  'dead-letter-cycle': {
    title: '来自 `{queue}` 的 {count} 条死信绕成了环',
    why: '交换机 `{exchange}` 又指向了这条消息成为过死信的队列。如果途中没有被拒绝过，Broker 就会丢弃它。',
    fix: '用 `x-dead-letter-routing-key` 或另一个交换机，把死信送到别的队列。',
  },
  overflow: {
    title: '队列 `{queue}` 已满，丢弃了 {count} 条消息',
    why: '达到长度上限后，队列会悄悄丢掉最旧的消息来腾出位置。',
    fix: '把 `x-overflow` 设为 `reject-publish` 并使用发布确认，或给队列设置死信交换机。',
  },
  'publish-after-close': {
    title: '`{client}` 的 {count} 条消息在连接关闭之后才到达',
    why: '它的 `connection.close` 抢在这些消息之前发出，而关闭之后的内容不会被路由。',
    fix: '先关闭信道并等待完成，或者等到发布确认后再关闭连接。',
  },
  uncommitted: {
    title: '`{client}` 有 {count} 条消息没有提交',
    why: '它在信道 {channel} 的事务中发布了这些消息，但信道在 `tx.commit` 之前就关闭了。',
    fix: '关闭前先提交，或用发布确认代替事务。',
  },
  'storage-damage': {
    title: '部分已存储的数据无法读取',
    why: '磁盘上有 {unreadableBytes} 字节损坏或缺失，已知丢失 {lostMessages} 条消息。',
    fix: '能读出的数据都已恢复。请检查磁盘，并重新发布缺失的消息。',
  },
};
