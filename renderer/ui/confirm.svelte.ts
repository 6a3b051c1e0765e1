interface Question {
  title: string;
  /** The body says what will be lost. */
  body: string;
  /** This verb labels the button that goes ahead. */
  action: string;
}

export const asking = $state<{ question?: Question & { answer(isConfirmed: boolean): void } }>({});

/** Asks before a destructive action, and gives true if the user goes ahead. */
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
