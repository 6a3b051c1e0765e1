/** Each file in `en/` adds its own entry here by declaration merging, so that a wrong key is a type error. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- filled by the catalogues
export interface Catalogue {}

type Singular<K> = K extends `${infer Stem}_${'one' | 'other'}` ? Stem : K;

type Paths<T> = {
  [K in keyof T & string]: T[K] extends string ? Singular<K> : `${K}.${Paths<T[K]>}`;
}[keyof T & string];

export type TextKey = Paths<Catalogue>;
export type TextValues = Record<string, string | number | boolean | null | undefined>;
