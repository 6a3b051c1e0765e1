import { z } from 'zod';
import { BYTES, json, type RouteTable } from '#broker/contract';
import { type ActorList, actorRequestSchema, actorSchema } from './actor.ts';
import { type AppliedEdit, editSchema, type Plan, resetSchema, userDeletionSchema } from './edit.ts';
import {
  attemptOptionsSchema,
  type ExamAttempt,
  type ExamProject,
  examProjectSchema,
  type ExamSummary,
  type ExamView,
  runEndSchema,
} from './exam.ts';
import { type GlossaryTerm, languageSchema, type LessonView } from './lesson.ts';
import { moveSchema, type LessonStatus } from './lesson-status.ts';
import { type ListedLesson, type Review, reviewAnswerSchema } from './review.ts';
import { SAMPLE_CLIENTS, type SampleProject, type StepCalls } from './samples.ts';
import { type SavedProgram, savedProgramSchema } from './program.ts';
import { applySceneSchema, type ReadyMadeScene, type Scene } from './scene.ts';

const inLanguage = z.object({ language: languageSchema });
const forClient = z.object({ client: z.enum(SAMPLE_CLIENTS).default('amqplib') });
const forProject = forClient.extend({ actor: z.string().optional() });
const callsSchema = forClient.extend({ values: z.record(z.string(), z.record(z.string(), z.string())).default({}) });
/** Given the revision that the caller has, the answer waits for the next one. */
const longPoll = z.object({ after: z.coerce.number().optional().catch(undefined) });

/** The course's part of the table of routes. */
export const COURSE_ROUTES = {
  'GET /warren/lessons': { query: inLanguage, answer: json<ListedLesson[]>() },
  'GET /warren/lessons/:id': { query: inLanguage, answer: json<LessonView>() },
  'GET /warren/lessons/:id/play': { query: longPoll, answer: json<LessonStatus>() },
  'POST /warren/lessons/:id/play': { body: moveSchema, answer: json<LessonStatus>() },
  'POST /warren/lessons/:id/calls': { body: callsSchema, answer: json<StepCalls>() },
  'GET /warren/reviews/:chapter': { query: inLanguage, answer: json<Review>() },
  'POST /warren/reviews': { body: reviewAnswerSchema },
  'GET /warren/glossary': { query: inLanguage, answer: json<GlossaryTerm[]>() },
  'GET /warren/scenes': { query: inLanguage, answer: json<ReadyMadeScene[]>() },

  'GET /warren/exams': { query: inLanguage, answer: json<ExamSummary[]>() },
  'GET /warren/exams/:id': { query: inLanguage, answer: json<ExamView>() },
  'GET /warren/exams/:id/project': { query: examProjectSchema, answer: json<ExamProject>() },
  'POST /warren/exams/:id/attempts': { body: attemptOptionsSchema, answer: json<ExamAttempt>() },
  'GET /warren/attempts/:id': { query: longPoll, answer: json<ExamAttempt>() },
  'PUT /warren/attempts/:id/runs/:run/end': { body: runEndSchema },
  'DELETE /warren/attempts/:id': {},

  // The host keeps what each user writes in the editor, and never runs it.
  'GET /warren/programs/:name': { answer: json<SavedProgram>() },
  'PUT /warren/programs/:name': { body: savedProgramSchema },

  'GET /warren/actors/:vhost': { query: longPoll, answer: json<ActorList>() },
  // This adds the actor, or changes the one of that name.
  'POST /warren/actors/:vhost': { body: actorSchema, answer: json<ActorList>() },
  'POST /warren/actors/:vhost/commands': { body: actorRequestSchema, answer: json<ActorList>() },
  'GET /warren/scene/:vhost': { answer: json<Scene>() },
  'POST /warren/scene/:vhost': { body: applySceneSchema },
  'GET /warren/code/:vhost': { query: forProject, answer: json<SampleProject>() },
  'GET /warren/code/:vhost/zip': { query: forProject.extend(inLanguage.shape), answer: BYTES },

  // The first of each pair says what would be lost. The second acts, or answers 412 if it would lose more than `shown`.
  'POST /warren/plan/:vhost': { body: editSchema, answer: json<Plan>() },
  'POST /warren/edits/:vhost': { body: editSchema, answer: json<AppliedEdit>() },
  'GET /warren/user-deletion/:name': { answer: json<Plan>() },
  'POST /warren/user-deletion/:name': { body: userDeletionSchema },
  'GET /warren/settings/reset': { role: 'administrator', answer: json<Plan>() },
  'POST /warren/settings/reset': { role: 'administrator', body: resetSchema },
} satisfies RouteTable;
