import type { Catalogue } from '../catalogue.ts';

export const app: Catalogue['app'] = {
  navigation: '页面',
  pages: {
    learn: '学习',
    live: '实时',
    messages: '消息',
    manage: '管理',
    remote: 'RabbitMQ',
    connect: '连接',
    settings: '设置',
  },
  vhost: '虚拟主机',
  running: 'Broker 运行中',
  reconnecting: '正在重连…',
  unreachable: 'Warren 没有响应。它恢复后，工作台会自动重连。',
  copyUrl: '复制 URL',
  switchLanguage: 'English',
  switchTheme: '切换浅色和深色',
  logOut: '退出登录（{{name}}）',
  alarm: {
    memory: '内存不足，生产者已被阻塞。消费或清空一些消息后即可继续。',
    disk: '磁盘空间不足，生产者已被阻塞。释放一些空间后即可继续。',
  },
  palette: { open: '查找任意对象', page: '页面', connection: '连接', user: '用户', policy: '策略', lesson: '课程' },
  crashed: '这个页面出了问题',
  login: {
    tagline: '一个看得见内部的消息代理。',
    username: '用户名',
    password: '密码',
    submit: '登录',
    hint: '全新的 Warren 中，两者都是 `guest`。',
    refused: '用户名或密码不正确，或者该用户无权使用工作台。',
  },
};
