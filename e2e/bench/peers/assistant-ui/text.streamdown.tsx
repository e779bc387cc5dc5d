import { useAuiState } from '@assistant-ui/react';
import { StreamdownTextPrimitive } from '@assistant-ui/react-streamdown';
import { memo, useState } from 'react';
import './style.css';

export const Text = memo(() => {
  const isLive = useAuiState((state) => state.message.status?.type === 'running');
  // Static mode skips the work that only a stream needs. An answer that streamed keeps its mode, and so its DOM.
  const [mode] = useState<'streaming' | 'static'>(isLive ? 'streaming' : 'static');
  return <StreamdownTextPrimitive mode={mode} />;
});
