import type { Ports } from '#broker/contract';

/** The command line's options are plain data, since they cross to Electron and on to its worker. */
export interface LaunchOptions {
  dataDir?: string;
  ephemeral?: boolean;
  ports?: Partial<Ports>;
  plugins?: string[];
  host?: string;
  /** These are added to the names for the certificate and the `Host` check. */
  names?: string[];
  configFile?: string;
  definitionsFile?: string;
  /** The user accepted these in place of busy ports. They override all others, and are saved. */
  chosenPorts?: Partial<Ports>;
}

/** The launcher hands Electron its options in this environment variable, as JSON. */
export const OPTIONS_VARIABLE = 'WARREN_LAUNCH_OPTIONS';

/** Electron prints this line for the launcher once it has something on the screen. */
export const SHOWN_LINE = 'warren: shown';

/** The launcher sends Electron this to have it flush and quit. */
export const QUIT_MESSAGE = 'warren: quit';
