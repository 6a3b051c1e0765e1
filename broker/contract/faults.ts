import { z } from 'zod';
import './values.ts';

export const faultsSchema = z.strictObject({
  memoryAlarm: z.boolean(),
  /** This many of the next confirmed publishes are refused. */
  nackNext: z.number().int().min(0).max(1_000_000),
  confirmDelayMs: z.number().int().min(0).max(600_000),
  withholdConfirms: z.boolean(),
});
export type Faults = z.infer<typeof faultsSchema>;

/** A vhost is listed if it has a fault on and the user may see it. */
export interface VhostFaults {
  vhost: string;
  faults: Faults;
}

export const NO_FAULTS: Faults = { memoryAlarm: false, nackNext: 0, confirmDelayMs: 0, withholdConfirms: false };

export const restartSchema = z.object({ mode: z.enum(['clean', 'crash']) });
export const cutSchema = z.object({ client: z.string() });
export const cancelSchema = z.object({ consumer: z.string() });
