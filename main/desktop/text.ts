import { app } from 'electron';
import type { Preferences } from '#broker/contract';

const en = {
  file: 'File',
  edit: 'Edit',
  view: 'View',
  window: 'Window',
  go: 'Go',
  pages: {
    learn: 'Learn',
    live: 'Live',
    messages: 'Messages',
    manage: 'Manage',
    connect: 'Connect',
    settings: 'Settings',
  },
  show: 'Show Warren',
  copyUrl: 'Copy connection URL',
  openInBrowser: 'Open in a browser',
  openDataDir: 'Open the data directory',
  quit: 'Quit',
  running: (port: number): string => `Broker running on port ${port}`,
  stopped: 'Broker stopped',
  portsBusy: (ports: number[]): string =>
    ports.length === 1 ? `Port ${ports.join('')} is already in use` : `Ports ${ports.join(', ')} are already in use`,
  portsBusyDetail:
    'RabbitMQ or another Warren may be running. Stop it and try again, or use other ports: ' +
    'Warren remembers them, and every URL and snippet will use them.',
  usePorts: (ports: number[]): string => `Use ${ports.join(', ')}`,
  tryAgain: 'Try again',
  cannotStart: 'Warren cannot start',
  brokerDied: 'The broker stopped unexpectedly',
  brokerDiedDetail: 'Durable queues and confirmed persistent messages are kept.',
  restart: 'Restart the broker',
  windowDied: 'The window cannot show the studio',
  windowDiedDetail: 'The broker is still running.',
  reload: 'Reload the window',
};

export type Text = typeof en;

const zhCN: Text = {
  file: '文件',
  edit: '编辑',
  view: '视图',
  window: '窗口',
  go: '前往',
  pages: { learn: '学习', live: '实时', messages: '消息', manage: '管理', connect: '连接', settings: '设置' },
  show: '显示 Warren',
  copyUrl: '复制连接 URL',
  openInBrowser: '在浏览器中打开',
  openDataDir: '打开数据目录',
  quit: '退出',
  running: (port) => `Broker 正在端口 ${port} 上运行`,
  stopped: 'Broker 已停止',
  portsBusy: (ports) => `端口 ${ports.join('、')} 已被占用`,
  portsBusyDetail:
    '可能有 RabbitMQ 或另一个 Warren 正在运行。可以先停止它再重试，也可以改用其他端口：Warren 会记住新端口，所有 URL 和示例代码都会随之更新。',
  usePorts: (ports) => `改用 ${ports.join('、')}`,
  tryAgain: '重试',
  cannotStart: 'Warren 无法启动',
  brokerDied: 'Broker 意外停止',
  brokerDiedDetail: '持久队列和已确认的持久化消息不会丢失。',
  restart: '重启 Broker',
  windowDied: '窗口无法显示工作台',
  windowDiedDetail: 'Broker 仍在运行。',
  reload: '重新加载窗口',
};

export function textFor(language: Preferences['language'] = 'auto'): Text {
  return (language === 'auto' ? app.getLocale() : language).startsWith('zh') ? zhCN : en;
}
