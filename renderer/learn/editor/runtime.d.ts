declare module 'virtual:program-runtime' {
  /** This is the text of the worker's script. */
  const runtime: string;
  export default runtime;
}
