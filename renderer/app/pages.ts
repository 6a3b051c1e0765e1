import type { LucideIcon } from '@lucide/svelte';
import Disc from '@lucide/svelte/icons/disc-3';
import Plug from '@lucide/svelte/icons/plug';
import Server from '@lucide/svelte/icons/server';
import Table from '@lucide/svelte/icons/table-2';
import Settings from '@lucide/svelte/icons/settings';
import GraduationCap from '@lucide/svelte/icons/graduation-cap';
import Mail from '@lucide/svelte/icons/mail';
import Workflow from '@lucide/svelte/icons/workflow';
import type { Component } from 'svelte';
import type { Catalogue } from '../i18n/index.ts';

export interface Page {
  id: keyof Catalogue['app']['pages'];
  icon: LucideIcon;
  /** The vhost is the second segment of such a page's address. */
  perVhost?: boolean;
  /** A page reads the rest of its address from `route`. */
  load: () => Promise<{ default: Component }>;
}

/** The rail lists the pages in this order, and the studio opens at the first. */
export const PAGES: Page[] = [
  { id: 'learn', icon: GraduationCap, load: () => import('./pages/Learn.svelte') },
  { id: 'live', icon: Workflow, perVhost: true, load: () => import('./pages/Live.svelte') },
  { id: 'messages', icon: Mail, perVhost: true, load: () => import('./pages/Messages.svelte') },
  { id: 'recordings', icon: Disc, perVhost: true, load: () => import('./pages/Recordings.svelte') },
  { id: 'manage', icon: Table, load: () => import('../manage/ManagePage.svelte') },
  { id: 'remote', icon: Server, load: () => import('./pages/Remote.svelte') },
  { id: 'connect', icon: Plug, load: () => import('../connect/ConnectPage.svelte') },
  { id: 'settings', icon: Settings, load: () => import('../settings/SettingsPage.svelte') },
];
