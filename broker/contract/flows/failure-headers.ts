/** Each row has the header for an exception's type, and the one for its text. */
export const ERROR_HEADERS: [type: string | undefined, text: string][] = [
  ['MT-Fault-ExceptionType', 'MT-Fault-Message'],
  ['NServiceBus.ExceptionInfo.ExceptionType', 'NServiceBus.ExceptionInfo.Message'],
  ['x-exception-type', 'x-exception-message'],
  ['exception-type', 'exception-message'],
  [undefined, 'rbs2-error-details'],
  [undefined, 'reason_poisoned'],
];

/** Each names the queue that a message failed in. */
export const ORIGIN_HEADERS = ['NServiceBus.FailedQ', 'rbs2-source-queue', 'x-original-queue'];

/** A program that acks a failed message, and publishes a copy to an error queue, marks that with one of these. */
export const FAILURE_HEADERS = [...ERROR_HEADERS.map(([, text]) => text), ...ORIGIN_HEADERS, 'x-error'];
