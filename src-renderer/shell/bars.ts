import type { ComponentType } from 'react'
import { DatabaseLostBar, RefusedCredentialsBar } from '../machines/bars'
import { HookHintBar } from '../queue/hook-hint'
import { PresenterBar } from '../demo/presenter-bar'
import { InterruptedBatchBar } from '../repositories/interrupted-bar'
import { TrustBar } from '../settings/trust'
import { OpenedRunBar } from '../timeline/opened-run'
import { HostLostBar } from './host-lost-bar'
import { PauseBar } from './pause'

/** What may stand above every view, top to bottom. Each draws nothing while it has nothing to say. */
export const BARS: readonly ComponentType[] = [
  PresenterBar,
  HostLostBar,
  OpenedRunBar,
  RefusedCredentialsBar,
  DatabaseLostBar,
  PauseBar,
  InterruptedBatchBar,
  TrustBar,
  HookHintBar,
]
