import { Activity } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { useCallsView } from '../../entities/call/view-state'
import { useSelected } from '../../entities/navigation'
import type { View } from '../view'
import { CallList } from './call-list'
import './calls.css'
import { Traffic } from './traffic'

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
