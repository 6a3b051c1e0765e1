export const streamProtocol = {
  'missing-stream': {
    title: '流 `{queue}` 不存在',
    why: '`{client}` 在 `{method}` 中用到了它。发布和订阅都不会创建流。',
    fix: '先创建这个流，或改正名称。',
    variants: {
      'other-type': {
        title: '`{queue}` 是 `{type}` 类型的队列，不是流',
        why: '`{client}` 使用流协议。流协议只看得到流，所以告诉它没有这个名称的流。',
        fix: '换一个名称创建流，或通过 AMQP 使用这个队列。',
      },
      super: {
        title: '超级流 `{exchange}` 不存在',
        why: '`{client}` 在 `{method}` 中用到了它。超级流是一个交换机，每个分区是绑定到它的一个流；同名的普通流不算。',
        fix: '先创建这个超级流，或改正名称。',
      },
    },
  },
  'nameless-active-consumer': {
    title: '`{queue}` 的单一活跃消费者没有名称',
    why: '在流上，名称相同的消费者才会互相接替，而 `{client}` 没有给出名称。',
    fix: '给这个消费者的每个实例取同一个名称。',
  },
  'stream-frame-too-large': {
    title: '`{client}` 发送了超过 {limit} 字节的帧',
    why: '流协议不会把一条消息或一批消息拆到多个帧里，所以连接被关闭，这一帧的内容都没有保存。上限取 `stream.frame_max` 和客户端要求的值中较小的一个。',
    fix: '减小消息或批量的大小。',
  },
  'stream-request-refused': {
    title: '流客户端 `{client}` 的一个请求被拒绝',
    why: '流协议只告诉客户端一个代码。原因是：`{reason}`。',
    fix: '按原因改正请求。',
  },
};
