import { type FrontEnd, lazyFrontEnd } from '../../transport/index.ts';

/** The fifth byte asks for SASL, TLS or neither, and the version follows. */
const isAmqp10 = (header: Buffer): boolean =>
  header.toString('latin1', 0, 4) === 'AMQP' && header.toString('hex', 5) === '010000';

export function amqp10(): FrontEnd {
  return lazyFrontEnd(isAmqp10, async () => {
    const { Connection } = await import('./connection.ts');
    return (stream) => new Connection(stream);
  });
}
