/** A remote's address may carry a password or a token, and git repeats the address. */
export function withoutCredentials(words: string): string {
  return words
    .replace(/(\w:\/\/)(?!git@[^/\s@]*(?:[/\s]|$))[^/\s]*@/g, '$1')
    .replace(/([?&][\w-]*(?:token|key|password|secret)=)[^&\s'"]+/gi, '$1…')
}
