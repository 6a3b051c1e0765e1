import { Hono } from 'hono';
import { ApiError } from '#broker/contract';
import type { Control, Plan, ShownLoss } from './contract/index.ts';
import { Attempts } from './exercises/judge/attempts.ts';
import { examRoutes } from './exercises/routes.ts';
import { isAgreed } from './playground/consent.ts';
import type { CourseEnv, User } from './playground/place.ts';
import { ActorStore } from './playground/actor-store.ts';
import { playgroundRoutes } from './playground/routes.ts';
import { Scenes } from './playground/scenes.ts';
import { ActorRegistry } from './playground/actor-registry.ts';
import { makeWay } from './runner/make-way.ts';
import { programRoutes } from './programs/routes.ts';
import { SavedPrograms } from './programs/saved-programs.ts';
import { OpenLessons } from './runner/open-lessons.ts';
import { ProgressFile } from './runner/progress.ts';
import { lessonRoutes } from './runner/routes.ts';
import { sampleRoutes } from './samples/routes.ts';

export { pythonUrl } from './samples/amqp10/python-calls.ts';
export { PYTHON_AMQP10_INSTALL } from './samples/amqp10/python.ts';
export { javaBuild, springBuild } from './samples/maven.ts';
export { PIKA_INSTALL } from './samples/pika.ts';
export { connectionSettings } from './samples/spring-calls.ts';

export interface CourseOptions {
  control: Control;
  dataDir: string;
  /** This is the path of the built `actors/worker.ts`. */
  workerPath: string;
  /** Is told of trouble that no request is waiting to hear of. */
  onError: (error: unknown) => void;
}

export interface Course {
  /** The host mounts these at `/api`, behind the login. */
  routes: Hono<CourseEnv>;
  planReset(): Plan;
  /**
   * Ends every lesson and actor, and with `progress` forgets what that user has learnt. The course stays usable.
   * Throws, having done nothing, if starting afresh would now lose more than `shown`.
   */
  reset(options: { progress: boolean; shown?: ShownLoss[] }, user: User): Promise<void>;
  /** Drops what belonged to a user who has been deleted, so that nobody inherits it with the name. */
  forget(user: string): void;
  stop(): Promise<void>;
}

/** The lessons, the exams, the playground's actors and scenes, and the code samples. */
export function createCourse({ control, dataDir, workerPath, onError }: CourseOptions): Course {
  const registry = new ActorRegistry(control, new ActorStore(dataDir, onError), workerPath, onError);
  const scenes = new Scenes(control, registry);
  const progress = new ProgressFile(dataDir, onError);
  const lessons = new OpenLessons(scenes, progress, onError);
  const attempts = new Attempts(control.openProbedVhost, onError);
  const stopWatching = control.onArrival((arrival) => void makeWay(arrival, registry, lessons).catch(onError));
  const programs = new SavedPrograms(dataDir, onError);
  const routes = new Hono<CourseEnv>();
  routes
    .route('/', lessonRoutes(lessons))
    .route('/', examRoutes(attempts))
    .route('/', programRoutes(programs))
    .route(
      '/',
      playgroundRoutes(scenes, (user) => lessons.ownVhostsOf(user)),
    )
    .route('/', sampleRoutes(scenes, lessons));
  return {
    routes,
    planReset: () => scenes.editor.planReset(),
    async reset({ progress: forget, shown }, user) {
      if (shown && !isAgreed(scenes.editor.planReset().losses, shown))
        throw new ApiError(412, 'nothing was changed, because more would be lost than was shown');
      lessons.stop();
      if (forget) lessons.progressOf(user).clear();
      await Promise.all([registry.removeAll(), attempts.stop(), progress.saved()]);
    },
    forget(user) {
      programs.forget(user);
      lessons.removeUser(user).catch(onError);
    },
    async stop() {
      stopWatching();
      lessons.stop();
      await Promise.all([registry.stop(), attempts.stop(), progress.saved(), programs.saved()]);
    },
  };
}
