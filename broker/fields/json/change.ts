/** One thing that happens to a message as it passes from one protocol to another. Each field has its protocol's name. */
export interface Change {
  field: string;
  value?: string;
  /** It is null if the field is dropped. */
  becomes: string | null;
  newValue?: string;
}

/** A conversion tells this what it changes. Write `note?.(…)`, so that a change is built only if someone asks. */
export type NoteChange = (change: Change) => void;
