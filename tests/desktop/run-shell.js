// Runs the built desktop shell as Electron would, and evaluates what the test sends.
import { register } from 'node:module';
import * as electron from './stand-in.js';

const standIn = JSON.stringify(import.meta.resolve('./stand-in.js'));
const hooks = `export const resolve = (name, context, next) => next(name === 'electron' ? ${standIn} : name, context);`;
register(`data:text/javascript,${encodeURIComponent(hooks)}`);

const workers = [];
process.on('worker', (worker) => workers.push(worker));
process.on('message', async ({ source }) => {
  if (source) process.send({ value: await eval(source)({ ...electron, workers }) });
});

// Electron's `ready` waits for the entry module, so a top-level await of it would hang here too.
await import('../../dist/node/desktop.js');
electron.app.emit('ready');
process.send({});
