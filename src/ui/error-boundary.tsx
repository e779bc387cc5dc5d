import { Component, type ReactNode } from 'react';
import { Button } from './button.tsx';
import { Notice } from './notice.tsx';

/** Keeps a failure to render within the part that failed. */
export class ErrorBoundary extends Component<{ what: string; children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <div className="m-auto p-2">
        <Notice
          tone="bad"
          title={`${this.props.what} could not be shown`}
          actions={<Button onClick={() => location.reload()}>Reload</Button>}
        >
          {this.state.error.message}
        </Notice>
      </div>
    );
  }
}
