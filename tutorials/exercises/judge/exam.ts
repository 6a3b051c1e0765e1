import type { ProbedDelivery, ProbedMessage, ProbedPublish, ProbedSettlement, PublishFate } from '#broker/contract';
import type { FailureCode } from '../words/index.ts';
import type { Run } from './run.ts';
import type { Subject } from './subject.ts';

export interface Failure {
  code: FailureCode;
  /** The message whose story is told. */
  subject?: Subject;
  facts?: Record<string, string | number | Subject>;
}

export interface Origin {
  run: Run;
  connection: number;
}

/** How an exam answers what the program does. Each rule is called before the act takes effect. */
export interface Rules {
  /** Says which of the exam's messages this is, or was made from. */
  identify(message: ProbedMessage, run: Run): Subject | undefined;
  holds?(origin: Origin): boolean;
  publishing?(publish: ProbedPublish & Origin & { subject: Subject | undefined }): PublishFate | undefined;
  delivering?(delivery: ProbedDelivery & Origin & { subject: Subject; autoAck: boolean }): void;
  settling?(delivery: ProbedDelivery & Origin & { subject: Subject; how: ProbedSettlement }): void;
}
