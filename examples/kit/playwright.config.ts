import { defineConfig } from '@playwright/test';
import { launchOptions } from 'countersign/testing';

export default defineConfig({ use: { launchOptions: launchOptions() } });
