import type { ComponentType } from 'react'
import { HookHintBar } from '../../entities/check/hook-hint'
import { OpenedRunBar } from '../../entities/exported-run'
import { HostLostBar } from './host-lost'
import { InterruptedBatchBar } from './interrupted-batch'
import { DatabaseLostBar, RefusedCredentialsBar } from './machines'
import { PauseBar } from './pause'
import { PresenterBar } from './presenter'
import { TrustBar } from './trust'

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
