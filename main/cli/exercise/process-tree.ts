import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

interface Process {
  pid: number;
  parent: number;
  group: number;
  /** The id and the start time, since an id alone is soon used again. */
  identity: string;
  environment(): string;
}

/** A process can end at any moment, and another user's cannot be read. */
function readOfProcess(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

function processesOfLinux(): Process[] {
  return readdirSync('/proc').flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? readOfProcess(pid, 'stat') : '';
    // The name in brackets may hold anything.
    const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!state || state === 'Z') return [];
    const environment = (): string => readOfProcess(pid, 'environ');
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      identity: `${pid} ${rest[16] ?? ''}`,
      environment,
    };
  });
}

function processesByPs(): Process[] {
  const columns = 'pid=,ppid=,pgid=,state=,lstart=,command=';
  const { stdout } = spawnSync('ps', ['-AEww', '-o', columns], { encoding: 'latin1', maxBuffer: Infinity });
  return Array.from(stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24})(.*)$/gm), (match) => {
    const [, pid = '', parent, group, startedAt = '', rest = ''] = match;
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      identity: `${pid} ${startedAt}`,
      environment: () => rest,
    };
  });
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}

/**
 * A program and all that it has started. A process can leave its group, lose its parent or clear its environment, so it
 * counts while any of the three still tells, and from then on for good.
 */
export class ProcessTree {
  readonly #root: number;
  readonly #mark: string;
  readonly #members = new Set<string>();
  /** These have had their environment read, and lack the mark. */
  readonly #unmarked = new Set<string>();

  /** `root` leads a process group, and `mark` is text that only its environment has. */
  constructor(root: number, mark: string) {
    this.#root = root;
    this.#mark = mark;
  }

  /** The ids of those that run now. Windows has no quick way to tell. */
  scan(): number[] {
    if (process.platform === 'win32') return [];
    const all = process.platform === 'linux' ? processesOfLinux() : processesByPs();
    const found = new Set(all.filter((each) => this.#isKnown(each)));
    // A set's loop also visits what is added during it.
    for (const { pid, identity } of found) {
      this.#members.add(identity);
      for (const child of all) if (child.parent === pid) found.add(child);
    }
    return Array.from(found, ({ pid }) => pid);
  }

  /** Kills them all, and returns how many there were. All are stopped first, so that none can start another meanwhile. */
  kill(): number {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(this.#root), '/T', '/F']);
    else signal(-this.#root, 'SIGSTOP');
    const stopped = new Set<number>();
    for (let fresh; (fresh = this.scan().filter((pid) => !stopped.has(pid))).length > 0;) {
      for (const pid of fresh) {
        signal(pid, 'SIGSTOP');
        stopped.add(pid);
      }
    }
    for (const pid of stopped) signal(pid, 'SIGKILL');
    return stopped.size;
  }

  #isKnown(candidate: Process): boolean {
    const { group, identity } = candidate;
    if (group === this.#root || this.#members.has(identity)) return true;
    if (this.#unmarked.has(identity)) return false;
    if (candidate.environment().includes(this.#mark)) return true;
    this.#unmarked.add(identity);
    return false;
  }
}
