import { type ReactNode, useEffect } from 'react'
import { useCallsView } from '../../entities/call/call-state'
import { useSelected } from '../../entities/navigation'
import { CallList } from './call-list'
import './calls.css'
import { Traffic } from './traffic'

export function Calls(): ReactNode {
  const rawTraffic = useCallsView((state) => state.rawTraffic)
  const [selected] = useSelected('call')
  // A link to a call leads to the calls, wherever the switch was left.
  useEffect(() => {
    if (selected) useCallsView.setState({ rawTraffic: false })
  }, [selected])
  return rawTraffic ? <Traffic /> : <CallList />
}
