export const connecting = {
  'login-refused': {
    title: '用户 `{user}` 登录被拒绝',
    why: '该用户存在，但 `{client}` 给出的密码不对。',
    fix: '改正密码，或在“管理”中重设。',
    variants: {
      'no-password': {
        why: '该用户没有密码，所以 `{client}` 给出任何密码都无法登录。',
        fix: '在“管理”中设置密码。',
      },
      'unusable-hash': {
        why: '该用户的 `password_hash` 不是 RabbitMQ 格式的加盐哈希，所以 `{client}` 给出任何密码都无法匹配。',
        fix: '在“管理”中设置密码。',
      },
    },
  },
  'unknown-user': {
    title: '用户 `{user}` 不存在',
    why: '`{client}` 试图用这个名字登录。教程的代码里常常留着示例账号。',
    fix: '改正用户名，或在“管理”中创建该用户并授予虚拟主机的权限。',
    over: {
      title: '用户 `{user}` 当时不存在',
      fix: '该用户现在已经存在。请重新运行程序。',
    },
  },
  'guest-from-elsewhere': {
    title: '`guest` 只能从本机登录',
    why: '`{client}` 来自 {peer}。容器也算另一台机器。',
    fix: '换一个用户登录，例如在“设置”中向容器或局域网开放时创建的那个。',
  },
  'unknown-mechanism': {
    title: '没有 `{value}` 这种登录机制',
    why: '`{client}` 要求使用它。Warren 只支持用户名加密码登录。',
    fix: '使用 `PLAIN`，并提供用户名和密码。',
  },
  'unknown-vhost': {
    title: '虚拟主机 `{name}` 不存在',
    why: '`{client}` 登录后要求进入它。默认虚拟主机在配置项里写作 `/`，在 URL 里写作 `%2F`。',
    fix: '改正虚拟主机名；或在“管理”中创建它，并给该用户授权。',
    variants: {
      mqtt: {
        why: '`{client}` 被告知登录信息有误，因为 MQTT 只能这样表达。它的虚拟主机是用户名中冒号之前的部分，没有冒号时则是配置中指定的那个。',
      },
    },
    over: {
      title: '虚拟主机 `{name}` 当时不存在',
      fix: '它现在已经存在。请重新运行程序。',
    },
  },
  'vhost-down': {
    title: '虚拟主机 `{name}` 当时没有运行',
    why: '`{client}` 连接时，它已停止或正在重启。',
    fix: '等它恢复后重新连接。',
  },
  'permission-denied': {
    title: '用户 `{user}` 对 `{name}` 的 `{right}` 操作被拒绝',
    why: '`{client}` 发送的 `{method}` 需要这项权限，而该用户的 `{right}` 模式与这个名字不匹配。',
    fix: '在“管理”中放宽该用户的 `{right}` 模式，让它匹配 `{name}`。',
    variants: {
      generated: { fix: '在“管理”中放宽该用户的 `{right}` 模式，让它匹配所有以 `amq.gen-` 开头的名字。' },
      topic: {
        title: '用户 `{user}` 不能在 `{name}` 上使用路由键 `{routingKey}`',
        why: '`{client}` 发送了 `{method}`，而该用户在这个交换机上的主题权限中，`{right}` 模式与路由键不匹配。',
        fix: '在“管理”中放宽该主题权限的 `{right}` 模式，让它匹配 `{routingKey}`。',
      },
      vhost: {
        title: '用户 `{user}` 访问虚拟主机 `{name}` 被拒绝',
        why: '`{client}` 登录成功，但该用户在其中没有任何权限。`administrator` 等标签并不授予这类权限。',
        fix: '在“管理”中为该用户授予 `{name}` 的权限。',
      },
    },
    over: { fix: '该用户现在已有这项权限。请重新运行程序。' },
  },
  'slow-pattern': {
    title: '某个权限或策略的模式匹配耗时过长',
    why: '它在匹配 `{client}` 的 `{method}` 所用的名字时被 Warren 中止，因为匹配期间所有客户端都得等着。',
    fix: '改写响应中提到的模式，去掉 `(a+)+` 这类嵌套的重复。',
  },
  'tuning-refused': {
    title: '`{client}` 要求的 `{argument}` 高于 Broker 的上限',
    why: '它对 `connection.tune` 的响应是 {value}（0 表示不限），而客户端只能调低 Broker 给出的值。',
    fix: '把客户端的 `{argument}` 设为 {limit}。',
    variants: {
      'too-low': {
        title: '`{client}` 要求的 `{argument}` 太小',
        why: '它对 `connection.tune` 的响应是 {value}，低于协议规定的下限。',
      },
    },
  },
  'connection-limit': {
    title: 'Broker 的连接数已达上限 {limit}',
    why: '`{client}` 又打开了一个连接，被拒绝了。一个连接可以承载很多信道。',
    fix: '关闭不再使用的连接；或调大 `connection_max`，如果设置了 `ranch_connection_max` 也要一并调大。',
    variants: {
      vhost: {
        title: '虚拟主机 `{name}` 的连接数已达上限 {limit}',
        fix: '关闭不再使用的连接，或调大虚拟主机的 `max-connections` 限制。',
      },
      user: {
        title: '用户 `{user}` 的连接数已达上限 {limit}',
        fix: '关闭不再使用的连接，或调大该用户的 `max-connections` 限制。',
      },
    },
  },
  'channel-limit': {
    title: '`{client}` 的信道数已达上限 {limit}',
    why: '它又打开了一个信道，所以连接被关闭了。信道不主动关闭就会一直开着。',
    fix: '关闭不再使用的信道，或在 Broker 和客户端两边都调大 `channel_max`。',
    variants: {
      user: {
        title: '用户 `{user}` 的信道数已达上限 {limit}',
        why: '`{client}` 又打开了一个信道，所以连接被关闭了。这项限制统计该用户所有连接的信道。',
        fix: '关闭不再使用的信道，或调大该用户的 `max-channels` 限制。',
      },
      exhausted: {
        why: '再打开就会被客户端库或 Broker 拒绝，而其中 {channels} 个并不消费。信道不主动关闭就会一直开着。',
        fix: '只开一个信道反复使用，或每个信道用完就关闭。',
      },
    },
  },
  'missed-heartbeats': {
    title: '`{client}` 心跳超时，连接已被断开',
    why: '连续两个心跳周期（每个 {heartbeatMs}）都没有收到它的数据。线程阻塞、调试断点或网络中断都会造成这种情况。',
    fix: '别阻塞连接所在的线程，让它能发送心跳。',
    variants: {
      mqtt: {
        why: '在保活时间（{heartbeatMs}）的 1.5 倍内都没有收到它的数据。线程阻塞、调试断点或网络中断都会造成这种情况。',
        fix: '让客户端的网络循环保持运行，以便发送保活报文。',
      },
    },
  },
  'tls-to-plain-port': {
    title: '有客户端用 TLS 连接了明文端口',
    why: '{peer} 在端口 {port} 上发起了 TLS 握手，而这是 `amqp://` 的端口。',
    fix: '用 `amqps://` 连接端口 {amqps}，或用 `amqp://` 连接端口 {amqp}。',
    variants: {
      off: { fix: '这里没有启用 TLS，请用 `amqp://` 连接端口 {amqp}。' },
    },
  },
  'plain-to-tls-port': {
    title: '有客户端用明文连接了 TLS 端口',
    why: '{peer} 向端口 {port} 发送了未加密的数据，而这是 `amqps://` 的端口。',
    fix: '用 `amqp://` 连接端口 {amqp}，或用 `amqps://` 连接端口 {amqps}。',
  },
  'amqp-to-http-port': {
    title: '有 AMQP 客户端连接了工作台的端口',
    why: '{peer} 向端口 {port} 发送了 AMQP 协议头，而这是工作台和 HTTP API 的端口。',
    fix: '让客户端连接端口 {amqp}。',
  },
  'http-to-amqp-port': {
    title: '有浏览器或 HTTP 客户端连接了 AMQP 端口',
    why: '{peer} 向只支持 AMQP 的端口 {port} 发送了 HTTP 请求。',
    fix: '工作台和 API 请使用端口 {http}。',
    variants: {
      off: { fix: '这个 Broker 不提供 HTTP 服务，请使用 AMQP 客户端。' },
    },
  },
  'tls-handshake': {
    title: 'TLS 握手中途结束',
    why: '与 {peer} 的握手没有完成。客户端不信任证书，或连接的主机名不在证书里时，就会在这一步放弃。',
    fix: '把 `{caFile}` 加载为 CA，并连接以下主机名之一：{names}。',
    variants: {
      'own-certificate': { fix: '加载签发 `ssl_options.certfile` 中证书的 CA，并连接以下主机名之一：{names}。' },
      'client-certificate': {
        title: '客户端证书缺失或被拒绝',
        why: '配置要求 Warren 校验客户端证书，而 {peer} 没有提供能通过校验的证书。',
        fix: '给客户端配置一张由 `ssl_options.cacertfile` 中的 CA 签发的有效证书。',
      },
      'nothing-shared': {
        why: '{peer} 提供的 TLS 版本或密码套件都不在 Warren 允许的范围内。',
        fix: '让客户端使用 TLS 1.2 和 1.3 及其常用的密码套件，除非 `ssl_options` 另有指定。',
      },
    },
  },
  'unknown-protocol': {
    title: '端口 {port} 收到了未知协议的数据',
    why: '{peer} 最先发来的字节不属于 Warren 支持的任何协议。',
    fix: '请使用“连接”页面给出的客户端和端口。',
  },
  'amqp-1-0': {
    title: '有 AMQP 1.0 客户端跳过了登录',
    why: '{peer} 的客户端打开 AMQP 1.0 连接时没有经过 SASL，也就是登录这一步。和 RabbitMQ 4 一样，这一步不能省略。许多客户端在没有用户名时会跳过它。',
    fix: '给客户端提供用户名和密码。',
  },
};
