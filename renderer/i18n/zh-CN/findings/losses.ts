import type { FindingWordsOf } from '#broker/contract';
import { amqp10Losses } from './amqp10.ts';

export const lossWords: FindingWordsOf<'loss'> = {
  ...amqp10Losses,
  unroutable: {
    title: '交换机 `{exchange}` 丢弃了 {count} 条消息',
    why: '没有队列接收 `{client}` 发布的消息，最近一条的路由键是 `{routingKey}`。交换机不存消息，收到发布确认也不代表“已路由”。',
    fix: '先绑定队列再发布，或改正路由键。',
    variants: {
      keyless: {
        why: '没有队列接收 `{client}` 发布的消息。交换机不存消息，收到发布确认也不代表“已路由”。',
        fix: '先绑定队列再发布。',
      },
      headers: {
        why: '没有队列接收 `{client}` 发布的消息。这个交换机比较的是消息头而不是路由键，收到发布确认也不代表“已路由”。',
        fix: '先绑定队列再发布，或改正消息头。',
      },
      'by-name': {
        title: '默认交换机丢弃了 {count} 条消息',
        why: '它把路由键当作队列名，而 `{client}` 给出的名字都没有对应的队列，最近一个是 `{routingKey}`。',
        fix: '先声明各个队列再发布。',
      },
    },
  },
  'no-queue-for-key': {
    title: '{count} 条消息发往了不存在的队列 `{routingKey}`',
    why: '`{client}` 发布到默认交换机，它把路由键当作队列名。发布消息不会创建队列。',
    fix: '先声明队列再发布，或改正路由键。',
    variants: {
      unnamable: { fix: '用队列名作路由键，或指定你本想使用的交换机。' },
    },
    over: { title: '{count} 条消息在队列 `{routingKey}` 创建之前就发往了它' },
  },
  'requeue-loop': {
    title: '有一条消息反复回到 `{queue}`',
    why: '`{client}` 已让它重新入队 {requeues} 次。失败过的消息多半还会失败，还会拖住其他消息。',
    fix: '拒绝它且不重新入队；或改用仲裁队列，并用 `basic.reject` 重新入队，这样才会计入投递次数上限。',
    variants: {
      released: {
        why: '`{client}` 已经把它退回了 {requeues} 次。失败过的消息多半还会失败，而只有带 `delivery-failed` 的 `modified` 才计入仲裁队列的投递次数上限。',
        fix: '把它结算为 `rejected`。',
      },
      nack: {
        why: '`{client}` 已让它重新入队 {requeues} 次。队列的投递次数上限 {limit} 拦不住它，因为 `basic.nack` 和 `basic.recover` 不计入上限。',
        fix: '改用会计数的 `basic.reject` 重新入队，或拒绝它且不重新入队。',
      },
      unlimited: {
        why: '`{client}` 已让它重新入队 {requeues} 次，而队列的投递次数上限已被关闭。',
        fix: '拒绝它且不重新入队；或设置投递次数上限，并用 `basic.reject` 重新入队（`basic.nack` 不计数）。',
      },
      closed: {
        why: '它已经重新入队 {requeues} 次，最近一次是因为 `{client}` 的信道关闭时还没有确认它。',
        fix: '处理完就确认；或捕获异常，拒绝它且不重新入队。',
      },
    },
    over: { title: '曾有一条消息反复回到 `{queue}`' },
  },
  'auto-deleted': {
    title: '{count} 条消息随队列 `{queue}` 一起被删除',
    why: '它是自动删除队列，最后一个消费者离开时就被删除了。',
    fix: '想在无人消费时保留消息，请使用不自动删除的持久队列。',
    variants: {
      temporary: {
        title: '{count} 条消息随临时队列一起被删除',
        why: '该队列（最近一个是 `{queue}`）是自动删除队列，最后一个消费者离开时就被删除了。如果程序只需要运行期间的消息，这是正常的。',
        fix: '想在无人消费时保留消息，请自己给队列命名，并声明为不自动删除的持久队列。',
      },
    },
  },
  'owner-left': {
    title: '{count} 条消息随队列 `{queue}` 一起被删除',
    why: '它是独占队列，`{client}` 断开时就被删除了。',
    fix: '想在无人消费时保留消息，请使用非独占的持久队列。',
    variants: {
      temporary: {
        title: '{count} 条消息随临时队列一起被删除',
        why: '该队列（最近一个是 `{queue}`）是独占队列，`{client}` 断开时就被删除了。如果程序只需要运行期间的消息，这是正常的。',
        fix: '想在无人消费时保留消息，请自己给队列命名，并声明为非独占的持久队列。',
      },
    },
  },
  'queue-expired': {
    title: '{count} 条消息因队列 `{queue}` 过期而丢失',
    why: '它闲置了 {expiresMs}，达到了过期时间。发布消息不算使用，其中的消息也不会成为死信。',
    fix: '调大或去掉它的 `x-expires`。',
    variants: {
      policy: { fix: '调大或去掉它的过期时间。' },
    },
  },
  'lost-in-restart': {
    title: '重启使 `{queue}` 丢失了 {count} 条消息',
    why: '该队列不是持久的。消息只有在持久队列中才能保留；在经典队列中，还必须是持久化消息。',
    fix: '把队列声明为持久队列，并以 `delivery_mode` 2 发布。',
    variants: {
      durable: {
        why: '队列是持久的，但经典队列只保留持久化消息。',
        fix: '以 `delivery_mode` 2 发布。',
      },
    },
  },
  'expired-behind-head': {
    title: '有一条过期消息卡在 `{queue}` 里',
    why: '它的 {ttlMs} 已经到期，但只有队首的消息才会过期，而排在它前面的消息还没到期。',
    fix: '每种延迟各用一个队列，并设置 `x-message-ttl`。',
    over: {
      title: '曾有一条过期消息卡在 `{queue}` 里',
      why: '它的 {ttlMs} 已经到期，但只有队首的消息才会过期，而当时排在它前面的消息还没到期。',
    },
  },
  'dead-letter-no-exchange': {
    title: '来自 `{queue}` 的 {count} 条死信消失了',
    why: '它的死信交换机 `{exchange}` 当时不存在。Broker 对此不会报错。',
    fix: '声明该交换机，并给它绑定一个队列。',
    variants: {
      reserved: { fix: '改用别的交换机：以 `amq.` 开头的交换机无法声明。' },
    },
    over: { fix: '该交换机现在已经存在。请确认已有队列绑定到它。' },
  },
  'dead-letter-unroutable': {
    title: '来自 `{queue}` 的 {count} 条死信消失了',
    why: '`{exchange}` 上没有队列接收路由键 `{routingKey}`。除非设置了 `x-dead-letter-routing-key`，死信会沿用原来的路由键。',
    fix: '用这个路由键绑定一个队列，或给队列设置一个已有绑定的死信路由键。',
    variants: {
      'key-set': {
        why: '`{exchange}` 上没有队列接收 `{routingKey}`，这是该队列设置的死信路由键。',
        fix: '用这个路由键绑定一个队列，或改正死信路由键。',
      },
      keyless: {
        why: '它的死信交换机 `{exchange}` 上没有队列接收它们。',
        fix: '给该交换机绑定一个队列。',
      },
      'by-name': {
        why: '它的死信交换机是默认交换机，会把路由键 `{routingKey}` 当作队列名，而当时没有这个队列。',
        fix: '声明这个队列，或把死信路由键设为另一个队列的名字。',
      },
    },
  },
  'dead-letter-cycle': {
    title: '来自 `{queue}` 的 {count} 条死信形成了循环',
    why: '交换机 `{exchange}` 又指向了这条消息成为过死信的队列。如果途中没有被拒绝过，Broker 就会丢弃它。',
    fix: '换一个死信路由键或死信交换机，把死信送到不会绕回来的队列。',
  },
  overflow: {
    title: '队列 `{queue}` 已满，丢弃了 {count} 条消息',
    why: '达到长度上限后，队列会悄悄丢掉最旧的消息来腾出位置。',
    fix: '给队列设置死信交换机；或使用发布确认，并把溢出行为设为 `reject-publish`。',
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
  'delivery-limit': {
    title: '队列 `{queue}` 丢弃了 {count} 条超过投递次数上限的消息',
    why: '消息投递失败超过 {limit} 次后，这个仲裁队列就会放弃它，而当时队列没有死信交换机。',
    fix: '要保留这类消息，请给队列设置死信交换机，并在该交换机上绑定一个队列。',
  },
  'refused-unconfirmed': {
    title: '队列 `{queue}` 已满，拒收了 {count} 条消息',
    why: '`{client}` 发布时没有使用发布确认，因此并不知情。',
    fix: '使用发布确认，并重发被拒收的消息。',
  },
  'dead-letter-refused': {
    title: '来自 `{queue}` 的 {count} 条死信被已满的 `{full}` 拒收',
    why: '该队列放不下就会拒收；死信只会转发一次，除非它来自采用 `at-least-once` 的仲裁队列。',
    fix: '调高 `{full}` 的长度上限，或让消费者持续消费它。',
  },
  'dead-letters-multiply': {
    title: '来自 `{queue}` 的 {count} 条死信被丢弃',
    why: '交换机 `{exchange}` 把每条死信复制到多个队列，它们在那里再次成为死信，增长速度超过了转发速度。',
    fix: '把死信发往一个自身没有死信交换机的队列。',
  },
  'delayed-unroutable': {
    title: '交换机 `{exchange}` 丢弃了 {count} 条延迟消息',
    why: '延迟消息到期时才路由，而当时没有匹配的绑定，最近一条的路由键是 `{routingKey}`。',
    fix: '绑定一个与该路由键匹配的队列，并保持绑定直到消息到期。',
  },
  'delayed-refused': {
    title: '来自 `{exchange}` 的 {count} 条延迟消息被已满的 `{full}` 拒收',
    why: '该队列放不下就会拒收。延迟消息在交换机收下时就已确认，到期后只会向队列转发一次。',
    fix: '调高 `{full}` 的长度上限，或让消费者持续消费它。',
  },
  'delayed-auto-deleted': {
    title: '交换机 `{exchange}` 被删除时还有 {count} 条延迟消息',
    why: '它是自动删除的，最后一个绑定消失时它也随之删除。',
    fix: '声明交换机时不要设置自动删除。',
  },
  'delayed-lost-in-restart': {
    title: '重启丢失了 `{exchange}` 中的 {count} 条延迟消息',
    why: '该交换机不是持久的，它和其中的消息都已消失。',
    fix: '把它声明为持久交换机。',
  },
  'compressed-batch-skipped': {
    title: '`{queue}` 中有 {count} 条消息没有投递给 `{client}`',
    why: '流客户端把它们压缩成批发布。和 RabbitMQ 一样，Broker 不会解压，所以其他协议的消费者会跳过它们。',
    fix: '发布时不要压缩，或改用流客户端读取。',
  },
  'retention-overtook': {
    title: '`{client}` 错过了流 `{queue}` 中的 {count} 条消息',
    why: '消费者还没读到那里，这些消息就已被流的保留策略删除。',
    fix: '调高该流已设置的 `max-length-bytes` 或 `max-age`，或加快消费。',
  },
  'mqtt-missed': {
    title: '`{client}` 离线期间至少错过了 {count} 条消息',
    why: '它使用清除会话，所以对 `{topic}` 的订阅随连接一起结束，而它离线了 {awayMs}。没有会话的客户端，用 QoS 1 也无济于事。',
    fix: '用固定的客户端 ID 和持久会话连接：设置 `clean: false`，在 MQTT 5 下还要把会话过期时间设为大于 0。',
    variants: {
      discarded: {
        title: '`{client}` 以清除会话连接，丢弃了 {count} 条消息',
        why: '它离线期间，持久会话为它保存了这些消息，而它随后要求了一个清除会话。',
      },
    },
  },
};
