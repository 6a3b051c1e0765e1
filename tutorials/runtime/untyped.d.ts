declare module 'amqplib/lib/*' {
  export const Channel: { prototype: Record<string, (...args: unknown[]) => unknown> };
  export const Connection: {
    prototype: { open: (fields: { clientProperties: { connection_name?: string } }, done: unknown) => void };
  };
}
