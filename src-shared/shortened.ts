/** At most `length` characters of a text, and an ellipsis if it had more. No character is split. */
export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Surrogate}$/u, '')}…` : text
}
