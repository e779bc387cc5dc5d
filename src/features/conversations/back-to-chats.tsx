import { ArrowLeft } from 'lucide-react';
import type { ReactElement } from 'react';
import { ICON_BUTTON } from '../../ui/button.tsx';
import { Link } from '../../ui/router.tsx';

export function BackToChats(): ReactElement {
  return (
    <Link href="/chats" aria-label="Back to the chats" className={`${ICON_BUTTON} md:hidden`}>
      <ArrowLeft size={16} />
    </Link>
  );
}
