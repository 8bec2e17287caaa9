// A browser hashes in another thread anyway.
export { sha256 as sha256Aside } from './host.browser.ts';
