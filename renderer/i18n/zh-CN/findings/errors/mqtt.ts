export const mqtt = {
  'client-id-taken': {
    title: '两个连接使用了同一个客户端 ID `{name}`',
    why: '一个 ID 同时只属于一个连接，所以来自 {peer} 的旧连接被关闭了。如果两个客户端都会自动重连，它们会不停地互相顶替。若只是同一台设备在旧连接超时前重连了一次，则无妨。',
    fix: '给每个客户端一个独有的 ID。',
  },
  'mqtt-qos-2': {
    title: '`{client}` 以 QoS 2 发布了消息',
    why: 'RabbitMQ 只支持 QoS 0 和 1。在 MQTT 5 下，它会在 CONNACK 中说明这一点，并断开使用更高 QoS 的客户端。',
    fix: '改用 QoS 1 发布，并让消费者能应对重复消息。',
    variants: {
      will: {
        title: '`{client}` 的遗嘱使用了 QoS 2',
        why: 'RabbitMQ 只支持 QoS 0 和 1，所以在 MQTT 5 下这个连接被拒绝了。',
        fix: '把遗嘱改为 QoS 1。',
      },
      older: {
        why: 'RabbitMQ 只支持 QoS 0 和 1。在 MQTT 5 之前，它把消息当作 QoS 1 并以 PUBACK 响应，而许多客户端会一直等待不会到来的 PUBREC。',
      },
    },
  },
  'invalid-client-id': {
    title: '一个 MQTT 客户端的 ID 被拒绝了',
    why: '会话凭客户端 ID 找回，ID 也是其队列名的一部分。{peer} 要求持久会话却没有给出 ID，或者给出的 ID 不能用作队列名。',
    fix: '给客户端一个不超过 233 字节、不含换行的 ID。',
  },
  'login-missing': {
    title: '`{client}` 没有给出完整的登录信息',
    why: '它只给了用户名或密码中的一个；或者两个都没给，而配置不允许匿名登录。',
    fix: '同时提供用户名和密码。',
  },
  'mqtt-bad-packet': {
    title: '`{client}` 的一个报文违反了 MQTT 的规则',
    why: '它的连接已被关闭，原因是：{reason}。',
    fix: '参照“报文”标签页中最后几个报文，改正这个报文。',
  },
  'mqtt-limit': {
    title: '`{client}` 的一个报文超出了上限',
    why: '它的连接已被关闭，原因是：{reason}。',
    fix: '不要超出这个上限。',
    variants: {
      retained: {
        title: '没有空间存放 `{client}` 的保留消息',
        fix: '向某个主题发布一条空的保留消息以清除它，或者发布时不带保留标志。',
      },
    },
  },
  'wrong-port': {
    title: '有客户端向 {listener} 的端口发送了 {spoken}',
    why: '它最先发来的字节来自 {peer}，到达端口 {port}。每种协议都有自己的端口，TLS 和 WebSocket 又各用一个。',
    fix: '让客户端连接端口 {rightPort}，那是 {right} 的端口。',
    variants: {
      off: {
        why: '它最先发来的字节来自 {peer}，到达端口 {port}。每种协议都有自己的端口，而 {right} 的端口没有开启。',
        fix: '在“设置”中开启 `{plugin}`，并使用那里显示的端口。',
      },
      'no-tls': {
        why: '{peer} 在端口 {port} 上发起了 TLS 握手，而 Warren 没有为这种协议提供 TLS 端口。',
        fix: '连接时不要使用 TLS。',
      },
    },
  },
};
