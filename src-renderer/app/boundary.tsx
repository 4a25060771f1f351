import { Component, type ReactNode } from 'react'
import { ErrorState } from '../ui/states'

/** A view that breaks leaves the rest of the window working. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error }
  }

  override render(): ReactNode {
    const { error } = this.state
    if (!error) return this.props.children
    return (
      <ErrorState
        title="This view ran into a problem"
        error={error}
        retry={() => this.setState({ error: undefined })}
      />
    )
  }
}
