import { createRoot } from 'react-dom/client';
import { App } from './app/app.tsx';
import { loadConfig } from './app/load-config.ts';
import { preloadRoute } from './app/routes.tsx';
import { StartFailure } from './app/start-failure.tsx';
import { browserEnvironment } from './store/browser-environment.ts';
import { Session } from './store/session.ts';
import { firstPaint } from './ui/first-paint.ts';
import { currentRoute } from './ui/router.tsx';
import './app/theme.css';

preloadRoute(currentRoute());

const root = createRoot(document.getElementById('root') ?? document.body);

loadConfig().then(
  (config) => root.render(<App session={new Session(config, browserEnvironment(firstPaint))} />),
  (error: Error) => root.render(<StartFailure problem={error.message} />),
);
