import { PROGRAMS } from './index.js';

const [exam, name] = process.argv.slice(2);
await PROGRAMS.find((program) => program.exam === exam && program.name === name).run();
