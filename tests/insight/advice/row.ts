import type { Finding, HintCode } from '#broker/contract';

/** What a program does differently. It is empty in the run that makes the mistake. */
type Change = Record<string, unknown>;

/** One mistake, and every way in which the coach says to put it right. */
export interface Row {
  /** What tells this row from others with the same code and variant. */
  name?: string;
  finding: Pick<Finding, 'code'> & Record<string, unknown>;
  hints?: HintCode[];
  /** The options of the test's broker, such as its plugins. */
  brokerOptions?: object;
  /** What was there before the program ran. */
  setup?(world): unknown;
  /** The options with which the program connects. */
  login?(change: Change): object;
  /** The program, on a confirm channel of its own. It returns when the outcome is there, and throws unless it got what it wanted. */
  run?(channel, change, world): unknown;
  /** By the advice's own words: a change to the program, or what to do before running it again, which may return one. */
  remedies: Record<string, Change | ((world) => unknown)>;
  /** The change, if any, with which the program must work once the fix button has been pressed. */
  button?: Change;
  /** It takes long enough to be run from `tests/long`. */
  isSlow?: boolean;
  /** The remedy, or another event, after which the finding must no longer say that it is so. */
  ends?: string | ((world) => unknown);
}
