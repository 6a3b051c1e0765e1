/** Warren shows code for these. The list stands apart from the schemas, so that the command line starts without zod. */
export const CLIENT_LIBRARIES = ['amqplib', 'pika', 'java', 'spring', 'java-amqp10', 'python-amqp10'] as const;

/** AMQP 1.0 is always on. Its snippets are asked for as a plugin's are, by the name that it had in RabbitMQ 3. */
export const AMQP10_PLUGIN = 'rabbitmq_amqp1_0';
