/** Warren shows code for these. The list stands apart from the schemas, so that the command line starts without zod. */
export const CLIENT_LIBRARIES = ['amqplib', 'pika', 'java', 'spring'] as const;
