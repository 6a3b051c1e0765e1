#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../../package.json';
import { CliError } from './cli-error.ts';
import { registerCtl } from './ctl/index.ts';
import { registerExercise } from './exercise/index.ts';
import { addLaunchFlags, launchOptionsOf } from './launch-flags.ts';
import { registerPlugins } from './plugins.ts';
import { printable } from './printable.ts';
import { registerRecording } from './recording/index.ts';
import { registerRun } from './run.ts';
import { registerSearch } from './search/index.ts';
import { registerTrace } from './trace.ts';

const codeDir = import.meta.dirname;

const program = new Command('warren')
  .description(`${description}\nWith no command, opens the desktop app.`)
  .version(version)
  .enablePositionalOptions()
  .helpCommand(true)
  .showHelpAfterError('Add --help to see the commands and options.')
  .action(async () => {
    if (program.args.length > 0) program.error(`error: unknown command '${printable(program.args.join(' '))}'`);
    await (await import('./launch.ts')).launch(launchOptionsOf(program), codeDir);
  });
addLaunchFlags(program);

const serveCommand = addLaunchFlags(program.command('serve'))
  .description('run the broker and the studio with no window')
  .action(async () => {
    await (await import('./serve.ts')).serve(launchOptionsOf(serveCommand), codeDir);
  });
const runCommand = registerRun(program, codeDir);
// A reader such as `head` has had enough. The commands that host a broker must go on without their reader.
program.hook('preSubcommand', (_, command) => {
  if (command !== serveCommand && command !== runCommand) process.stdout.on('error', () => process.exit());
});
registerCtl(program);
registerPlugins(program);
registerTrace(program);
registerSearch(program);
registerRecording(program);
registerExercise(program);
// Last, or the commands above would inherit it.
program.allowExcessArguments();

program.parseAsync().catch((error: unknown) => {
  // A host that this process has started only logs what is thrown, and the process would then end well.
  process.exitCode = error instanceof CliError ? error.exitCode : 1;
  if (!(error instanceof CliError)) throw error;
  console.error(error.message.split('\n').map(printable).join('\n'));
});
