export { type ExamEntry, findExam, listExams, viewExam } from './catalog.ts';
export { Attempts } from './judge/attempts.ts';
export { examProject } from './project.ts';
export { fill, WORDS } from './words/index.ts';
