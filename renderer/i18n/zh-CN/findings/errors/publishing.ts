export const publishing = {
  'invalid-expiration': {
    title: '消息的 `expiration` 不是毫秒数',
    why: '`{client}` 发布的消息中，`expiration` 是 `{value}`。它不能带单位、小数或负号。',
    fix: '用纯数字字符串表示毫秒，例如五秒写作 `"5000"`。',
    variants: {
      'too-large': {
        title: '消息的 `expiration` 超过了十年',
        why: '`{client}` 发布的消息中，`expiration` 是 `{value}`。它是存活时长，不是时间点。',
      },
    },
  },
  'invalid-extra-keys': {
    title: '消息头 `{argument}` 必须是不太长的路由键列表',
    why: 'Broker 还会按 `CC` 和 `BCC` 消息头里的路由键来路由，而 `{client}` 放进去的内容无法使用。',
    fix: '传入由少量短字符串组成的数组；如果它不是用来路由的，就给消息头改名。',
  },
  'wrong-user-id': {
    title: '消息的 `user_id` 与登录用户不符',
    why: 'Broker 会用连接的用户核对 `user_id`，而 `{client}` 登录的是 `{user}`。',
    fix: '不要设置 `user_id`，把业务用户放在消息头里。',
  },
  'message-too-large': {
    title: '消息超过了大小上限',
    why: '`{client}` 发布的消息体有 {size} 字节，而上限是 {limit}，所以信道被关闭了。',
    fix: '把大数据存到别处，消息里只放它的引用；或调大 `max_message_size`。',
  },
  'internal-exchange': {
    title: '交换机 `{exchange}` 不接受客户端发布的消息',
    why: '它是内部交换机，而 `{client}` 向它发布了消息，所以信道被关闭了。',
    fix: '发布到另一个交换机，再添加一个从那个交换机指向它的绑定。',
  },
  'direct-reply-to': {
    title: '直接应答的使用顺序不对',
    why: '`{client}` 在信道 {channel} 上发布了要求直接应答的请求，但该信道没有在消费 `amq.rabbitmq.reply-to`。',
    fix: '先在发布请求的同一个信道上，以自动确认方式消费它。',
    variants: {
      acks: {
        title: '直接应答不能手动确认',
        why: '`{client}` 以手动确认方式消费 `amq.rabbitmq.reply-to`。这些应答不存放在队列里，也就无从确认。',
        fix: '以自动确认方式消费它。',
      },
      twice: {
        title: '一个信道只能有一个直接应答的消费者',
        why: '`{client}` 的信道 {channel} 已经在消费 `amq.rabbitmq.reply-to`，又请求了一次。',
        fix: '每个信道只消费一次，用 `correlation_id` 区分各个应答。',
      },
      'not-a-queue': {
        title: '`amq.rabbitmq.reply-to` 不是真正的队列',
        why: '`{client}` 在 `{method}` 中用到了它或由它生成的地址。只有调用方能在那里接收消息，方法是消费这个名字本身。',
        fix: '去掉这次调用，以自动确认方式消费它，并让服务端以请求的 `reply_to` 为路由键发布到 `""`。',
      },
    },
  },
  'transaction-with-confirms': {
    title: '一个信道不能同时使用事务和发布确认',
    why: '`{client}` 在信道 {channel} 上开启了其中一个，又要求开启另一个。',
    fix: '只保留发布确认（足够大多数程序使用），或只保留事务。',
  },
  'no-transaction': {
    title: '信道 {channel} 上没有可结束的事务',
    why: '`{client}` 在没有开启事务模式的信道上发送了 `{method}`。',
    fix: '先在该信道上调用 `tx.select`，或去掉这次调用。',
  },
  'transaction-too-large': {
    title: '`{client}` 的事务太大了',
    why: '事务中发布的消息在提交前都由 Warren 暂存，所以设有上限。信道 {channel} 已被关闭。',
    fix: '更频繁地提交。',
  },
  'commit-refused': {
    title: '有队列拒收了事务中的部分消息',
    why: '`{client}` 提交的消息到达了一个已满且会拒收的队列。事务的其余部分已经生效，不会撤销。',
    fix: '让消费者给队列腾出空间。想知道哪些消息被拒收，请用发布确认代替事务。',
    variants: {
      'queue-gone': {
        title: '事务提交之前，队列 `{queue}` 已被删除',
        why: '`{client}` 在该事务中向它发布过消息。事务的其余部分已经生效，不会撤销。',
        fix: '重新声明该队列，并在新的信道上重发本该进入它的消息。',
      },
    },
  },
  'unfinished-messages': {
    title: '`{client}` 同时开始发送的大消息太多',
    why: '消息体收完之前，消息一直留在内存里；Warren 限制了每个连接未发完消息的总量。',
    fix: '发完一条消息体，再在别的信道上开始下一条。',
  },
  'immediate-flag': {
    title: '不支持 `immediate` 标志',
    why: '`{client}` 发布时设置了它，所以连接被关闭了。RabbitMQ 从 3.0 起移除了它。',
    fix: '发布时把 `immediate` 设为 false。想丢弃不能立即投递的消息，就把 `expiration` 设为 `"0"`。',
  },
  'publisher-blocked': {
    title: '`{client}` 的发布被阻塞',
    why: 'Broker 内存不足，暂停了读取生产者的数据。告警期间，它们的调用会一直挂起。',
    fix: '让消费者确认手里的消息（确认之前它们一直占着内存），或调大 `vm_memory_high_watermark`。',
    variants: {
      disk: {
        why: 'Broker 磁盘空间不足或无法写入，暂停了读取生产者的数据。告警期间，它们的调用会一直挂起。',
        fix: '释放数据目录所在磁盘的空间。',
      },
      fault: {
        why: '内存告警是作为故障注入的，Broker 因此暂停了读取该虚拟主机中生产者的数据。故障期间，它们的调用会一直挂起。',
        fix: '在“故障”中解除它。',
      },
    },
    over: {
      title: '`{client}` 的发布曾被阻塞',
      fix: '阻塞已经结束，现在无需处理。',
    },
  },
};
