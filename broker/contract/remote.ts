import { z } from 'zod';
import type { LeftOut } from './management/import.ts';
import type { ApiNode } from './management/node.ts';
import type { RemoteProblem } from './words/remote.ts';

export const remoteLoginSchema = z.object({ username: z.string().min(1), password: z.string() });
export type RemoteLogin = z.infer<typeof remoteLoginSchema>;

export const attachSchema = remoteLoginSchema.extend({ url: z.string().max(2000) });

export const allowSchema = z.object({ writable: z.boolean() });

/** The login goes to this address too, so it is the user's to give: Warren never takes one from RabbitMQ's answers. */
export const firehoseSchema = z.object({ amqpUrl: z.string().max(2000) });

export const copySchema = z.object({ into: z.string() });

/** A copy can fall short of its original. For `other-policy`, `keys` are the winners there and here. */
export type CopyOmission = Omit<LeftOut, 'why'> & {
  why: LeftOut['why'] | 'exclusive' | 'not-readable' | 'pattern' | 'other-policy';
};

export type RemoteNode = Pick<ApiNode, 'name' | 'running'> &
  Partial<Pick<ApiNode, 'uptime' | 'mem_used' | 'mem_alarm' | 'disk_free_alarm'>>;

/** What RabbitMQ says of itself and of the login. */
export interface RemoteCluster {
  clusterName: string;
  version: string;
  /** This node answers at `url`. Its firehose shows only the clients connected to it. */
  node: string;
  /** That node listens on these. A container or a proxy may publish them under other numbers. */
  amqpPort: number | null;
  amqpsPort: number | null;
  managementPorts: number[];
  /** It is null when the login lacks the monitoring tag. */
  nodes: RemoteNode[] | null;
  vhosts: string[];
  /** Turning tracing on takes an administrator. */
  isAdministrator: boolean;
}

export interface RemoteAttachment extends RemoteCluster {
  url: string;
  username: string;
  writable: boolean;
  firehose: { vhost: string; skipped: number } | null;
  /** It is set when the firehose has stopped by itself. */
  firehoseFailure: string | null;
  /** It is set when the latest request failed. What is shown is then as of `answeredAt`. */
  problem: string | null;
  /** The studio puts those two into the user's language from these codes. */
  causes: Partial<Record<'firehoseFailure' | 'problem', RemoteProblem>>;
  answeredAt: number;
}

/** Warren turned this tracing on, and could not turn it off again. */
export interface LeftoverTracing {
  id: string;
  url: string;
  vhost: string;
  username: string;
  since: number;
}

export interface RemoteStatus {
  attachment: RemoteAttachment | null;
  leftovers: LeftoverTracing[];
}

/** The figures are RabbitMQ's own. They are null until it has sampled them, and while the queue is down. */
export interface RemoteQueue {
  name: string;
  type: string;
  state: string | null;
  /** It is a replicated queue's leader, or the one node that a classic queue lives on. */
  node: string | null;
  members: string[];
  online: string[];
  ready: number | null;
  unacked: number | null;
  inRate: number | null;
  outRate: number | null;
}

export interface RemoteFigures {
  queues: RemoteQueue[];
  clients: { id: string; name: string; user: string; node: string | null; publishRate: number; deliverRate: number }[];
}
