import { Component, type ReactNode } from 'react'
import { ErrorState } from '../ui/states'

/** Shows why its children could not be drawn, and leaves what is around it working. */
export class Boundary extends Component<{ title: string; children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error }
  }

  override render(): ReactNode {
    const { error } = this.state
    if (!error) return this.props.children
    return <ErrorState title={this.props.title} error={error} retry={() => this.setState({ error: undefined })} />
  }
}
