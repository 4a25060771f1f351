import { Activity } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { useSelected } from '../shell/navigation'
import type { View } from '../shell/view'
import { CallList } from './call-list'
import './calls.css'
import { Traffic } from './traffic'
import { useCallsView } from './view-state'

function Calls(): ReactNode {
  const rawTraffic = useCallsView((state) => state.rawTraffic)
  const [selected] = useSelected('call')
  // A link to a call leads to the calls, wherever the switch was left.
  useEffect(() => {
    if (selected) useCallsView.setState({ rawTraffic: false })
  }, [selected])
  return rawTraffic ? <Traffic /> : <CallList />
}

export const callsView: View = { id: 'calls', title: 'Calls', icon: Activity, key: 'c', Component: Calls }
