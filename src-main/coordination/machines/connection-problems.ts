import { codeOf, messageOf } from '@shared/failure'

const UNTRUSTED_CERTIFICATE = /CERT|SIGNATURE/

export const POOLER_WARNING =
  'The database passes on no NOTIFY, as happens behind a pooler in transaction mode. News of other machines comes up ' +
  "to 5 s late. Give the database's direct address, or that of a pooler in session mode."

/** Why a connection failed, and for the usual mistakes with TLS what to do. */
export function problemOf(error: unknown): string {
  const [code = '', words] = [codeOf(error), messageOf(error)]
  if (UNTRUSTED_CERTIFICATE.test(code)) {
    return (
      `Its certificate is not trusted: ${words}. Unlike psql, Swarmdeck checks it under sslmode=require too. Add ` +
      "sslrootcert=FILE with your provider's certificate to the address, or use sslmode=no-verify to encrypt unchecked."
    )
  }
  if (words.includes('does not support SSL'))
    return 'The address asks for TLS with sslmode, and the server offers none. Turn it on there, or use sslmode=disable.'
  // A refusal on each of a name's addresses has a code and no words.
  return words || code || 'It does not answer.'
}
