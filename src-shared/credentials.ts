/** A remote's address may carry a password or a token, and git repeats the address. */
export function withoutCredentials(words: string): string {
  return (
    words
      // Generated passwords often hold a "/" that nobody has escaped.
      .replace(/(\w:\/\/)[^/\s:@]+:(?!\d+\/)[^\s@]*\/[^\s@]*@/g, '$1')
      .replace(/(\w:\/\/)(?!git@[^/\s@]*(?:[/\s]|$))[^/\s]*@/g, '$1')
      .replace(/([?&][\w-]*(?:token|key|password|secret)=)[^&\s'"]+/gi, '$1…')
  )
}
