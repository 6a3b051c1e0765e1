import type { FindingWordsOf } from '#broker/contract';

export const errorWords: FindingWordsOf<'error'> = {
  'queue-mismatch': {
    title: '队列 `{queue}` 已存在，但 `{field}` 不同',
    why: '声明队列只做核对，从不修改。`{client}` 要求的设置与现有的不一致，所以它的信道被关闭了。',
    fix: '按现有设置声明，换一个名字，或者先删除队列（会丢失 {messages} 条消息）。',
  },
  'exchange-mismatch': {
    title: '交换机 `{exchange}` 已存在，但 `{field}` 不同',
    why: '声明交换机只做核对，从不修改。`{client}` 要求的设置与现有的不一致，所以它的信道被关闭了。',
    fix: '按现有设置声明，换一个名字，或者先删除交换机（会移除 {bindings} 个绑定）。',
  },
  'text-for-number': {
    title: '`{argument}` 必须是数字，却传了字符串',
    why: '`{client}` 声明队列 `{queue}` 时传入了字符串 `{value}`。Broker 不会转换文本，也不识别单位。',
    fix: '传入整数。时间的单位是毫秒。',
  },
  'invalid-expiration': {
    title: '消息的 `expiration` 不是毫秒数',
    why: '`{client}` 发布的消息中，`expiration` 含有数字以外的字符。它不能带单位或正负号。',
    fix: '用纯数字字符串表示毫秒，例如五秒写作 `"5000"`。',
  },
  'double-ack': {
    title: '投递 {tag} 被确认了两次',
    why: '`{client}` 已经在信道 {channel} 上确认或拒绝过它。有些框架会在处理函数返回时替你确认。',
    fix: '每次投递只确认一次：去掉自己的 ack，或关闭框架的自动确认。',
  },
  'ack-with-auto-ack': {
    title: '消费者使用自动确认，却又确认了投递 {tag}',
    why: '`noAck` 或 `autoAck` 为 true 的意思是“不要等确认”。已有 {delivered} 条消息离开队列 `{queue}` 发往 `{client}`，无论是否处理完。',
    fix: '关闭自动确认，或者去掉 ack。',
  },
  'ack-on-wrong-channel': {
    title: '信道 {channel} 从未投递过标签 {tag}',
    why: '投递标签在每个信道上从 1 开始计数，并随信道一起失效。`{client}` 用了别的信道的标签，或是重连之前的标签。',
    fix: '消息从哪个信道来，就在哪个信道上确认。',
  },
  'ack-timeout': {
    title: '来自 `{queue}` 的投递没有按时确认',
    why: '`{client}` 持有它 {heldMs}，所以 Broker 结束了它的消费者并收回了消息。',
    fix: '尽早确认，或调大 `consumer_timeout` 或队列的 `x-consumer-timeout`。',
  },
  'missing-exchange': {
    title: '交换机 `{exchange}` 不存在',
    why: '`{client}` 在 `{method}` 中用到了它，所以信道被关闭了。生产者要过一会儿才会收到这个错误，短脚本可能毫无报错就退出。',
    fix: '先声明交换机，或改正名字。',
  },
  'missing-queue': {
    title: '队列 `{queue}` 不存在',
    why: '`{client}` 在 `{method}` 中用到了它，所以信道被关闭了。只有 `queue.declare` 才会创建队列。',
    fix: '使用前先声明队列。生产者和消费者都声明一遍也没有问题。',
  },
  'exclusive-queue': {
    title: '队列 `{queue}` 属于 `{owner}`',
    why: '它是独占队列，其他连接都不能使用，而 `{client}` 试图使用它。',
    fix: '停掉它的所有者，去掉 `exclusive`，或者用空名字声明，让每个客户端各得一个队列。',
  },
  'exclusive-mismatch': {
    title: '队列 `{queue}` 已存在，但 `exclusive` 不同',
    why: '声明队列只做核对，从不修改，而 `{client}` 要求的设置正好相反。',
    fix: '按现有设置声明，或换一个名字。',
  },
  'exclusive-consumer': {
    title: '队列 `{queue}` 不能与独占消费者共用',
    why: '`{owner}` 正在消费它，而它或 `{client}` 的消费者要求独占。',
    fix: '停掉另一个消费者，或去掉 `exclusive`。如果想要备用消费者，请用 `x-single-active-consumer`。',
  },
  'default-exchange': {
    title: '默认交换机不能声明、绑定或删除',
    why: '`{client}` 在 `{method}` 中指定了它。每个队列都已经以自己的名字绑定在它上面。',
    fix: '去掉这次调用，直接以队列名为路由键发布到 `""`；或者声明自己的交换机。',
  },
  'reserved-name': {
    title: '名字 `{name}` 是保留的',
    why: '以 `amq.` 开头的名字归 Broker 所有，而 `{client}` 在 `{method}` 中用了这样的名字。',
    fix: '换一个名字。想让 Broker 生成队列名，就用空名字声明。',
  },
  'unknown-exchange-type': {
    title: '没有 `{type}` 这种交换机类型',
    why: '`{client}` 声明 `{exchange}` 时指定了它。类型名必须小写。',
    fix: '使用 `direct`、`fanout`、`topic` 或 `headers`。',
  },
  'transaction-with-confirms': {
    title: '一个信道不能同时使用事务和发布确认',
    why: '`{client}` 在信道 {channel} 上开启了其中一个，又要求开启另一个。',
    fix: '只保留一个。发布确认更快，也足够大多数程序使用。',
  },
  'missed-heartbeats': {
    title: '`{client}` 没有动静，连接已被断开',
    why: '连续两个心跳周期（每个 {heartbeatMs}）都没有收到它的数据。线程阻塞、调试断点或网络中断都会造成这种情况。',
    fix: '别阻塞连接所在的线程，让它能发送心跳；断开后要重连。',
  },
  'login-refused': {
    title: '用户 `{user}` 登录被拒绝',
    why: '该用户存在，但 `{client}` 给出的密码不对。',
    fix: '改正密码，或在“管理”中重设。“连接”页面有可用的 URL。',
  },
  'unknown-user': {
    title: '用户 `{user}` 不存在',
    why: '`{client}` 试图用这个名字登录。教程的代码里常常留着示例账号。',
    fix: '使用“连接”页面上的 URL，或在“管理”中创建该用户。',
  },
  'guest-from-elsewhere': {
    title: '`guest` 只能从本机登录',
    why: '`{client}` 来自 {peer}。容器也算另一台机器。',
    fix: '换一个用户登录。在“设置”中向容器或局域网开放时，会让你创建一个。',
  },
  'unknown-vhost': {
    title: '虚拟主机 `{name}` 不存在',
    why: '`{client}` 登录后要求进入它。默认虚拟主机在配置项里写作 `/`，在 URL 里写作 `%2F`。',
    fix: '改正虚拟主机名，或在“管理”中创建它。',
  },
  'permission-denied': {
    title: '用户 `{user}` 没有这项权限',
    why: '`{client}` 发送了 `{method}`，超出了它在该虚拟主机中的权限。',
    fix: '在“管理”中为该用户设置能匹配所用名字的配置、写、读权限。',
  },
  'tls-to-plain-port': {
    title: '有客户端用 TLS 连接了明文端口',
    why: '{peer} 在 `amqp://` 的端口上发起了 TLS 握手。',
    fix: '用 `amqps://` 连接 TLS 端口（默认 5671），或用 `amqp://` 连接这个端口。',
  },
  'plain-to-tls-port': {
    title: '有客户端用明文连接了 TLS 端口',
    why: '{peer} 向 `amqps://` 的端口发送了未加密的数据。',
    fix: '用 `amqp://` 连接明文端口（默认 5672），或用 `amqps://` 连接这个端口。',
  },
  'amqp-to-http-port': {
    title: '有 AMQP 客户端连接了工作台的端口',
    why: '{peer} 向工作台和 HTTP API 的端口发送了 AMQP 协议头。',
    fix: '让客户端连接 AMQP 端口（默认 5672）。“连接”页面有完整的 URL。',
  },
  'http-to-amqp-port': {
    title: '有浏览器或 HTTP 客户端连接了 AMQP 端口',
    why: '{peer} 向只支持 AMQP 的端口发送了 HTTP 请求。',
    fix: '工作台和 API 请使用 HTTP 端口（默认 15672）。',
  },
  'tls-handshake': {
    title: 'TLS 握手中途结束',
    why: '{peer} 的客户端没有完成握手。最常见的原因是它不信任 Warren 的证书，或者连接的主机名不在证书里。',
    fix: '把数据目录中的 `tls/ca.pem` 加载为 CA，并连接 `localhost`。“连接”页面有各语言的写法。',
  },
  'unknown-protocol': {
    title: 'AMQP 端口收到了其他协议的数据',
    why: '{peer} 最先发来的字节不是 AMQP 0-9-1 的协议头。这里不支持 MQTT、STOMP 和 RabbitMQ 的 Stream 协议。',
    fix: '请使用 AMQP 0-9-1 客户端。“连接”页面有各语言的示例。',
  },
  'amqp-1-0': {
    title: '有客户端使用了 AMQP 1.0',
    why: '{peer} 的客户端使用 AMQP 1.0。它与 AMQP 0-9-1 名字相近，却是另一种协议。',
    fix: '改用 0-9-1 客户端：Node 用 amqplib，Python 用 pika，Java 用 `com.rabbitmq:amqp-client`，Go 用 amqp091-go。',
  },
  'direct-reply-to': {
    title: 'Direct reply-to 的使用顺序不对',
    why: '只有已经以自动确认方式消费 `amq.rabbitmq.reply-to` 的信道才能使用它，而 `{client}` 的信道 {channel} 不是。',
    fix: '先在发布请求的同一个信道上，以自动确认方式消费它。',
  },
  'wrong-user-id': {
    title: '消息的 `user_id` 与登录用户不符',
    why: 'Broker 会用连接的用户核对 `user_id`，而 `{client}` 登录的是 `{user}`。',
    fix: '不要设置 `user_id`，把业务用户放在消息头里。',
  },
  'message-too-large': {
    title: '消息超过了大小上限',
    why: '`{client}` 发布的消息体大于 `max_message_size`，所以信道被关闭了。',
    fix: '把大数据存到别处，消息里只放它的引用。',
  },
  'publisher-blocked': {
    title: '`{client}` 的发布被阻塞',
    why: '`{alarm}` 告警已触发，Broker 暂停读取生产者的数据。告警解除前，它们的调用会一直挂起。',
    fix: '消费或清空最大的队列，或释放磁盘空间。如果告警是你注入的故障，请解除它。',
  },
  'channel-error': {
    title: 'Broker 关闭了 `{client}` 的信道 {channel}',
    why: '它拒绝了 `{method}`。连接还在，但这个信道不能再用了。',
    fix: '按回复内容改正后，打开新的信道。“报文”标签页能看到此前的帧。',
  },
  'connection-error': {
    title: 'Broker 关闭了 `{client}` 的连接',
    why: '它发送了协议此时不允许的内容，或者超出了某项限制。',
    fix: '按回复内容改正后重连。多个线程共用一个信道是常见原因。',
  },
};
