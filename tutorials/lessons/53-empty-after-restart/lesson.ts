import {
  about,
  challenge,
  consumer,
  everyMessage,
  numbered,
  producer,
  queue,
  receiverOf,
  type Delivery,
  type Trail,
} from '../../kit/index.ts';

export const lesson = challenge({
  scene: [
    queue('invoices'),
    producer('billing', '', 'invoices', { body: 'Invoice {n}', confirms: 'each' }),
    consumer('mailer', 'invoices', { workMs: 200 }),
  ],
  async run(trial) {
    const { driver, workers } = trial;
    const hasOwnMailer = trial.isReplaced('mailer');
    const night = async (): Promise<Trail[]> => {
      for (const { name } of workers) await driver.stop(name);
      const sent = await trial.send('billing', numbered('Invoice', 5));
      await driver.wait(1000);
      await driver.restart('crash');
      return sent;
    };
    const invoices = await (hasOwnMailer ? driver.whilePaused(night) : night());
    await driver.start(...workers.map(({ name }) => name));
    await trial.settle();
    // A consumer beside the mailer is one more mailer. One on another queue, such as an archive, is not.
    const mailbox = workers.find(({ name }) => name === 'mailer')?.queue;
    const isMailer = (delivery: Delivery): boolean =>
      hasOwnMailer || delivery.queue === mailbox || receiverOf(delivery)?.actor === 'mailer';
    return { invoices, isMailer };
  },
  prediction: { options: ['0', '5'], answer: '0' },
  invariants: {
    mailed: ({ invoices, isMailer }, trial) =>
      everyMessage(invoices, (invoice) => {
        const mailings = trial.copiesOf(invoice).flatMap(({ completions }) => completions.filter(isMailer));
        const cutAt = trial.seen.restarts.at(-1) ?? Infinity;
        const times = mailings.filter(({ position }) => position > cutAt).length;
        if (times > 0) return times === 1 || about(invoice, 'doneAgain', { times });
        return mailings[0] ? about(invoice, 'takenEarly', { client: mailings[0].clientName }) : trial.storyOf(invoice);
      }),
  },
  repair: (driver) => driver.change('billing', { persistent: true }),
  provokes: ['lost-in-restart'],
});
