interface Question {
  title: string;
  /** What will be lost. */
  body: string;
  /** The verb on the button that goes ahead. */
  action: string;
}

export const asking = $state<{ question?: Question & { answer(isConfirmed: boolean): void } }>({});

/** Asks before a destructive action; true when the user goes ahead. */
export function confirm(question: Question): Promise<boolean> {
  asking.question?.answer(false);
  return new Promise((resolve) => {
    asking.question = {
      ...question,
      answer(isConfirmed: boolean): void {
        asking.question = undefined;
        resolve(isConfirmed);
      },
    };
  });
}
