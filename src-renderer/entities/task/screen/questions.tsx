import type { Question } from '@shared/attention'
import type { ReactNode } from 'react'
import { Named } from '../../../ui/agent-name'
import { visible } from '../../../ui/format'
import { Scroll } from '../../../ui/layout'
import { RelativeTime } from '../../../ui/time'

export function TaskQuestions({ questions }: { questions: Question[] }): ReactNode {
  return (
    <Scroll label="Questions">
      <ul className="card" aria-label="Questions">
        {questions.toReversed().map(({ question, agent, text, asked_at, answer, closed_at }) => (
          <li key={question} className="task-question">
            <p className="faint byline">
              <span>
                <Named text={agent} />
              </span>
              <RelativeTime at={asked_at} />
            </p>
            <p className="prose">{visible(text)}</p>
            <p className="prose soft">
              {answer !== undefined
                ? `You: ${visible(answer)}`
                : closed_at === undefined
                  ? 'It waits for your answer.'
                  : 'It was closed with no answer.'}
            </p>
          </li>
        ))}
      </ul>
    </Scroll>
  )
}
