import { config } from 'zod';

// Must run before the first schema is made, or zod's eval probe trips the content security policy.
config({ jitless: true });
