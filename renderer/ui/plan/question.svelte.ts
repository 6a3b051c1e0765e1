import type { AppliedEdit } from '#tutorials/contract';
import { proposeEdit, tryEdit, type Changes, type Proposal } from './plan-api.ts';
import { Planning } from './planning.svelte.ts';

export interface EditQuestion {
  title: string;
  /** The body says what follows from the edit, besides its losses. */
  body?: string;
  /** This verb labels the button that goes ahead. */
  action: string;
}

interface Asking extends EditQuestion {
  planning?: Planning;
  submit(): Promise<void>;
  close(): void;
}

class Questions {
  current = $state.raw<Asking>();
}

export const questions = new Questions();

/** Shows the plan of an edit, and makes it if the user goes ahead. Throws if it would be refused. */
export function askToEdit(vhost: string, changes: Changes, question: EditQuestion): Promise<AppliedEdit | undefined> {
  const proposal = proposeEdit(vhost, () => changes);
  return ask(proposal, question);
}

/** Shows any proposal's plan, and carries it out if the user goes ahead. */
export async function ask<Done>(proposal: Proposal<Done>, question: EditQuestion): Promise<Done | undefined> {
  const planning = new Planning(proposal, await proposal.plan());
  return show({ ...question, planning }, () => planning.apply());
}

/** Asks before a destructive action that has no plan, so the body says what will be lost. Gives true to go ahead. */
export async function confirm(question: Required<EditQuestion>): Promise<boolean> {
  return (await show(question, () => Promise.resolve(true))) ?? false;
}

function show<Done>(question: Omit<Asking, 'submit' | 'close'>, act: () => Promise<Done>): Promise<Done | undefined> {
  questions.current?.close();
  return new Promise((resolve) => {
    let applying: Promise<Done | undefined> | undefined;
    const asking: Asking = {
      ...question,
      async submit(): Promise<void> {
        const applied = act();
        // The dialog shows a failure, and to the caller it is as if the user had not gone ahead.
        applying = applied.catch(() => undefined);
        await applied;
      },
      close(): void {
        if (questions.current === asking) questions.current = undefined;
        resolve(applying);
      },
    };
    questions.current = asking;
  });
}

/** Makes an edit, and asks first only if it would destroy something that its changes do not name. */
export async function edit(vhost: string, changes: Changes, question: EditQuestion): Promise<AppliedEdit | undefined> {
  return (await tryEdit(vhost, changes)) ?? askToEdit(vhost, changes, question);
}
