import type { Ports } from '#broker/contract';

/** What the user asked for on the command line. Plain data, since it crosses to Electron and on to its worker. */
export interface LaunchOptions {
  dataDir?: string;
  ephemeral?: boolean;
  ports?: Partial<Ports>;
  host?: string;
  /** More names for the certificate and the `Host` check. */
  names?: string[];
  configFile?: string;
  definitionsFile?: string;
  /** Ports that the user accepted in place of busy ones. They override all others, and are saved. */
  chosenPorts?: Partial<Ports>;
}

/** The environment variable in which the launcher hands Electron its options, as JSON. */
export const OPTIONS_VARIABLE = 'WARREN_LAUNCH_OPTIONS';

/** The line that Electron prints for the launcher once it has something on the screen. */
export const SHOWN_LINE = 'warren: shown';

/** What the launcher sends Electron to have it flush and quit. */
export const QUIT_MESSAGE = 'warren: quit';
