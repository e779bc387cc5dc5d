import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig(({ mode }) => ({
  base: './',
  logLevel: 'error',
  // A mode swaps in a variant of a module, so that one variant's libraries never weigh on the other.
  resolve: { extensions: [`.${mode}.tsx`, '.tsx', '.mjs', '.js', '.json'] },
  plugins: [react(), tailwindcss()],
  build: { emptyOutDir: true, modulePreload: { polyfill: false } },
}));
