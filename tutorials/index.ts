import { Hono } from 'hono';
import { ApiError } from '#broker/contract';
import type { Control, Plan, ShownLoss } from './contract/index.ts';
import { isAgreed } from './playground/consent.ts';
import type { CourseEnv } from './playground/place.ts';
import { Roster } from './playground/actor-store.ts';
import { playgroundRoutes } from './playground/routes.ts';
import { Scenes } from './playground/scenes.ts';
import { Troupe } from './playground/actor-registry.ts';
import { Plays } from './runner/open-lessons.ts';
import { Progress } from './runner/progress.ts';
import { lessonRoutes } from './runner/routes.ts';
import { sampleRoutes } from './samples/routes.ts';

export interface CourseOptions {
  control: Control;
  dataDir: string;
  /** The built `actors/worker.ts`. */
  workerPath: string;
  /** Told of trouble that no request is waiting to hear of. */
  onError: (error: unknown) => void;
}

export interface Course {
  /** To be mounted at `/api/warren`, behind the login. */
  routes: Hono<CourseEnv>;
  planReset(): Plan;
  /**
   * Ends every lesson and actor, and with `progress` forgets what has been learnt. The course stays usable.
   * Throws, having done nothing, if starting afresh would now lose more than `shown`.
   */
  reset(options: { progress: boolean; shown?: ShownLoss[] }): Promise<void>;
  stop(): Promise<void>;
}

/** The lessons, the playground's actors and scenes, and the code samples. */
export function createCourse({ control, dataDir, workerPath, onError }: CourseOptions): Course {
  const troupe = new Troupe(control, new Roster(dataDir, onError), workerPath, onError);
  const scenes = new Scenes(control, troupe);
  const progress = new Progress(dataDir, onError);
  const plays = new Plays(scenes, progress, onError);
  const routes = new Hono<CourseEnv>();
  routes
    .route('/', lessonRoutes(plays, progress))
    .route('/', playgroundRoutes(scenes))
    .route('/', sampleRoutes(scenes));
  return {
    routes,
    planReset: () => scenes.editor.planReset(),
    async reset({ progress: forget, shown }) {
      if (shown && !isAgreed(scenes.editor.planReset().losses, shown))
        throw new ApiError(412, 'nothing was changed, because more would be lost than was shown');
      plays.stop();
      if (forget) progress.clear();
      await Promise.all([troupe.disband(), progress.saved()]);
    },
    async stop() {
      plays.stop();
      await Promise.all([troupe.stop(), progress.saved()]);
    },
  };
}
