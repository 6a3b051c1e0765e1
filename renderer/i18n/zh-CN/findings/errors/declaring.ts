export const declaring = {
  'queue-mismatch': {
    title: '队列 `{queue}` 已存在，但 `{field}` 不同',
    why: '声明队列只做核对，从不修改。`{client}` 要求的设置与现有的不一致，所以被拒绝了。在 AMQP 0-9-1 中，这会关闭信道。',
    fix: '按现有设置声明，换一个名字，或者先删除队列（会丢失 {messages} 条消息）。',
    over: {
      title: '队列 `{queue}` 当时已存在，但 `{field}` 不同',
      fix: '那个队列后来已被删除。请重新运行程序。',
    },
  },
  'exchange-mismatch': {
    title: '交换机 `{exchange}` 已存在，但 `{field}` 不同',
    why: '声明交换机只做核对，从不修改。`{client}` 要求的设置与现有的不一致，所以被拒绝了。在 AMQP 0-9-1 中，这会关闭信道。',
    fix: '按现有设置声明，换一个名字，或者先删除交换机（会移除 {bindings} 个绑定）。',
    variants: {
      'built-in': { fix: '这是内置交换机，不必声明；或者换一个名字。' },
    },
    over: {
      title: '交换机 `{exchange}` 当时已存在，但 `{field}` 不同',
      fix: '那个交换机后来已被删除。请重新运行程序。',
    },
  },
  'exclusive-mismatch': {
    title: '队列 `{queue}` 已存在，但 `exclusive` 不同',
    why: '声明队列只做核对，从不修改，而 `{client}` 要求的设置正好相反。',
    fix: '按现有设置声明，或换一个名字。',
    over: {
      title: '队列 `{queue}` 当时已存在，但 `exclusive` 不同',
      fix: '那个队列后来已被删除。请重新运行程序。',
    },
  },
  'exclusive-queue': {
    title: '队列 `{queue}` 属于 `{owner}`',
    why: '它是独占队列，其他连接都不能使用，而 `{client}` 试图使用它。',
    fix: '想共用它，就在所有声明它的地方去掉 `exclusive`，并重启 `{owner}`。想各用各的队列，就用空名字声明。',
    over: { title: '队列 `{queue}` 当时属于 `{owner}`' },
  },
  'text-for-number': {
    title: '`{argument}` 必须是数字，却传了字符串',
    why: '`{client}` 为队列 `{queue}` 传入了字符串 `{value}`。Broker 不会转换文本，也不识别单位。',
    fix: '传入整数。',
    variants: {
      time: { fix: '以毫秒为单位，传入整数。' },
    },
  },
  'invalid-argument': {
    title: '`{argument}` 不能取这个值',
    why: '`{client}` 对 `{name}` 调用 `{method}` 时传入了 `{value}`，所以信道被关闭了。',
    fix: '按响应内容改正，或去掉这个参数。',
    variants: {
      integer: { fix: '传入不小于 {min} 的整数。' },
      'too-large': { fix: '传入不大于 {max} 的整数。' },
      choice: { fix: '传入以下字符串之一：{choices}。' },
      boolean: { fix: '传入布尔值，而不是字符串或数字。' },
      text: { fix: '传入不超过 255 字节的字符串。' },
      age: { fix: '传入 `7D` 这样的字符串，单位是 `Y`、`M`、`D`、`h`、`m` 或 `s`。' },
      offset: { fix: '传入 `first`、`last`、`next`、整数偏移量、时间戳，或 `7D` 这样的时长。' },
      'needs-exchange': {
        title: '`{argument}` 必须与死信交换机一起设置',
        fix: '同时设置 `x-dead-letter-exchange`；如果路由键就是队列名，把它设为 `""`。',
      },
      absent: {
        title: '`{name}` 需要参数 `{argument}`',
        why: '`{client}` 调用 `{method}` 时没有传入它，所以信道被关闭了。',
        fix: '把它设为以下字符串之一：{choices}。',
      },
    },
  },
  'argument-of-other-type': {
    title: '`{type}` 队列不支持 `{argument}`',
    why: '每种队列都有各自的参数，而 `{client}` 对 `{queue}` 调用 `{method}` 时传入了它。',
    fix: '去掉这个参数，或声明一个 `x-queue-type` 为 `{other}` 的持久队列。',
    variants: {
      consumer: { fix: '消费时不要传这个参数。' },
    },
  },
  'unfit-for-queue-type': {
    title: '`{type}` 队列必须持久、有名字且不独占',
    why: '这类队列的生命周期不依赖客户端，而 `{client}` 声明的队列是非持久、独占、自动删除或没有名字的。',
    fix: '声明时给出名字、设为持久，且不独占、不自动删除；或把 `x-queue-type` 设为 `classic`。',
  },
  'missing-exchange': {
    title: '交换机 `{exchange}` 不存在',
    why: '`{client}` 在 `{method}` 中用到了它，所以信道被关闭了。',
    fix: '先声明交换机，或改正名字。',
    variants: {
      link: {
        why: '`{client}` 在 `{method}` 中用到了它，被 Broker 拒绝。',
      },
      publish: {
        why: '`{client}` 向它发布了消息，所以信道被关闭了。生产者要过一会儿才会收到这个错误，短脚本可能毫无报错就退出。',
      },
      passive: {
        why: '`{client}` 反复以 `passive` 方式声明它。被动声明只询问它是否存在，不会创建它。',
        fix: '声明时去掉 `passive`，或改正名字。',
      },
      reserved: { fix: '改正名字：客户端不能声明以 `amq.` 开头的交换机。' },
    },
    over: {
      title: '交换机 `{exchange}` 当时不存在',
      fix: '它现在已经存在。请重新运行程序。',
    },
  },
  'missing-queue': {
    title: '队列 `{queue}` 不存在',
    why: '`{client}` 在 `{method}` 中用到了它，所以信道被关闭了。使用队列并不会创建它。',
    fix: '使用前先声明队列；各个程序声明时的设置要一致。',
    variants: {
      link: {
        why: '`{client}` 在 `{method}` 中用到了它，被 Broker 拒绝。建立链接不会创建队列。',
      },
      passive: {
        why: '`{client}` 反复以 `passive` 方式声明它。被动声明只询问它是否存在，不会创建它。',
        fix: '声明时去掉 `passive`，或改正名字。',
      },
      reserved: {
        why: '`{client}` 在 `{method}` 中用到了它，所以信道被关闭了。以 `amq.` 开头的名字只能由 Broker 生成，而且不会重复。',
        fix: '每次连接后都用空名字声明队列，并使用响应中的名字。',
      },
    },
    over: {
      title: '队列 `{queue}` 当时不存在',
      fix: '它现在已经存在。请重新运行程序。',
    },
  },
  'empty-queue-name': {
    title: '`{client}` 给出的队列名是空的',
    why: '在 `{method}` 中，空名字表示该信道上最近声明的队列，而信道 {channel} 还没有声明过队列。',
    fix: '传入队列名；Broker 生成的名字在声明的响应里。',
  },
  'default-exchange': {
    title: '默认交换机不能声明、绑定或删除',
    why: '`{client}` 在 `{method}` 中指定了它。每个队列都已经以自己的名字绑定在它上面。',
    fix: '去掉这次调用，直接以队列名为路由键发布到 `""`；或者声明自己的交换机。',
  },
  'reserved-name': {
    title: '名字 `{name}` 是保留的',
    why: '以 `amq.` 开头的名字归 Broker 所有，而 `{client}` 在 `{method}` 中用了这样的名字。',
    fix: '换一个名字，或用空名字声明，让 Broker 生成。',
    variants: {
      exchange: { fix: '换一个名字。' },
      delete: {
        title: '交换机 `{name}` 不能删除',
        fix: '去掉这次调用，改为解除你的队列与它的绑定。',
      },
    },
  },
  'unknown-exchange-type': {
    title: '没有 `{type}` 这种交换机类型',
    why: '`{client}` 声明 `{exchange}` 时指定了它。类型名必须完全一致，且为小写。',
    fix: '使用以下类型之一：{choices}。',
  },
  'invalid-hash-setting': {
    title: '`{exchange}` 上的绑定键必须是权重',
    why: '一致性哈希交换机把绑定键当作该队列分到消息的权重，而 `{client}` 传入了 `{routingKey}`。',
    fix: '用 1 到 10000 的整数作绑定键，例如 `"1"`。',
    variants: {
      hashed: {
        title: '交换机 `{exchange}` 不能按这个内容计算哈希',
        why: '一致性哈希交换机只对一项内容计算哈希：路由键、一个消息头，或三个属性之一。',
        fix: '只设置 `hash-header`；或只设置 `hash-property`，取值为 `message_id`、`correlation_id` 或 `timestamp`。',
      },
    },
  },
  'delete-refused': {
    title: '队列 `{queue}` 里还有消息，所以没有删除',
    why: '`{client}` 要求只在它为空时删除；条件不满足时信道会被关闭。',
    fix: '先消费完消息；或删除时不带 `if-empty`，消息会随之丢失。',
    variants: {
      'in-use': {
        title: '队列 `{queue}` 还有消费者，所以没有删除',
        why: '`{client}` 要求只在它无人使用时删除；条件不满足时信道会被关闭。',
        fix: '先取消它的消费者。',
      },
      bound: {
        title: '交换机 `{exchange}` 还有绑定，所以没有删除',
        why: '`{client}` 要求只在它无人使用时删除；条件不满足时信道会被关闭。',
        fix: '先解除绑定；或删除时不带 `if-unused`，绑定会随之移除。',
      },
      quorum: {
        title: '仲裁队列 `{queue}` 不支持有条件的删除',
        why: '`{client}` 设置了 `if-empty` 或 `if-unused`，仲裁队列不支持它们，所以连接被关闭了。',
        fix: '先用被动声明读取消息数和消费者数，再不带这两个标志删除。',
      },
    },
  },
  'configured-limit': {
    title: '已达到上限 `{argument} = {value}`',
    why: '`{client}` 发送的 `{method}` 会超出配置文件中的这项限制。',
    fix: '关闭或删除不再使用的对象，或调大 `{argument}` 后重启 Warren。',
  },
  'disabled-type': {
    title: '`{value}` 类型已被禁用',
    why: '`{client}` 用该类型声明了 `{name}`，但配置文件中写着 `{argument} = false`。',
    fix: '改用其他类型声明，或删除这一行后重启 Warren。',
  },
  'queue-limit': {
    title: '虚拟主机的队列数已达上限 {limit}',
    why: '`{client}` 又声明了一个，所以信道被关闭了。',
    fix: '删除不再使用的队列，或调大虚拟主机的 `max-queues` 限制。',
  },
  'invalid-local-random-binding': {
    title: '`{exchange}` 上的绑定必须使用空的绑定键',
    why: '`x-local-random` 交换机随机选择一个队列，不看路由键，而 `{client}` 传入了绑定键。',
    fix: '用 `""` 作绑定键。',
    variants: {
      destination: {
        title: '只有经典队列才能绑定到 `{exchange}`',
        why: '它是 `x-local-random` 交换机，而 `{client}` 试图绑定别的对象。',
        fix: '改为绑定经典队列。',
      },
    },
  },
};
