import { MAX_QUESTION_LENGTH } from '@shared/attention'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { Button } from '../../ui/button'
import { FormDialog } from '../../ui/dialog'
import { TextArea } from '../../ui/fields'
import { visible } from '../../ui/format'
import { toast, toastError } from '../../ui/toast'

async function answer(id: string, text: string): Promise<void> {
  const { agent, kept } = await askHost('questions.answer', { id, text })
  if (kept) toast('The answer is kept', { detail: `${agent} has gone. The task’s next agent gets it.` })
  else toast(`Sent to ${agent}`)
}

function AnswerField(props: { rows: number; value: string; onChange: (text: string) => void }): ReactNode {
  return (
    <TextArea
      {...props}
      hideLabel
      className="grow"
      label="Your answer"
      placeholder="Your answer. Enter sends it, and Shift+Enter starts a new line."
      maxLength={MAX_QUESTION_LENGTH}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
        event.preventDefault()
        event.currentTarget.form?.requestSubmit()
      }}
    />
  )
}

/** `question` is the question's id. */
export function AnswerForm({ question }: { question: string }): ReactNode {
  const [text, setText] = useState('')
  const { mutate, isPending, isSuccess } = useMutation({
    mutationFn: () => answer(question, text),
    onError: toastError,
  })
  const isReady = text.trim() !== '' && !isPending && !isSuccess
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault()
    if (isReady) mutate()
  }
  return (
    <form className="row" onSubmit={submit}>
      <AnswerField rows={1} value={text} onChange={setText} />
      <Button acts type="submit" variant="primary" busy={isPending} disabled={!isReady}>
        Answer
      </Button>
    </form>
  )
}

/** `question` is the question's id, and `text` what it asks. */
export function AnswerDialog({ question, agent, text }: { question: string; agent: string; text: string }): ReactNode {
  const [reply, setReply] = useState('')
  return (
    <FormDialog
      title={`${agent} asks`}
      description={<p className="prose task-text">{visible(text)}</p>}
      action="Answer"
      disabled={reply.trim() === ''}
      onSubmit={() => answer(question, reply)}
    >
      <AnswerField rows={4} value={reply} onChange={setReply} />
    </FormDialog>
  )
}
