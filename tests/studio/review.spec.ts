import { expect, expectAccessible, test } from '../support/studio.ts';

test('a missed prediction comes back at the end of its chapter, until it is answered rightly', async ({
  page,
  openStudio,
}) => {
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const review = page.getByRole('link', { name: /^Review this chapter/ });
  const course = page.getByRole('link', { name: 'All lessons', exact: true });
  await openStudio();
  await expect(page.getByRole('heading', { name: 'Spring AMQP' })).toBeVisible();
  await expect(review).toHaveCount(0);

  await page.getByRole('link', { name: /^Which broker/ }).click();
  await page.getByRole('button', { name: /^Step 5/ }).click();
  await expect(page.getByRole('heading', { name: 'One bad message' })).toBeVisible();
  await button('The log').click();
  await button('Send 1 broken and 1 good').click();
  await button('Move past it').click();
  await button('Finish').click();
  await review.click();

  await button('The log').click();
  await expect(page.getByText('A queue tracks each message')).toHaveCount(0);
  await button('Check').click();
  await expect(page.getByText('A queue tracks each message')).toBeVisible();
  await expectAccessible(page);
  await button('Next').click();
  await expect(page.getByText('Still missed: 1.')).toBeVisible();

  await course.click();
  await review.click();
  await expect(button('Check')).toBeDisabled();
  await button('The queue').click();
  await button('Check').click();
  await button('Next').click();
  await expect(page.getByText('Nothing is left to review.')).toBeVisible();
  await course.click();
  await expect(page.getByRole('heading', { name: 'Spring AMQP' })).toBeVisible();
  await expect(review).toHaveCount(0);
});
