import { storeInMemory, type Store } from './store.ts';

export const openStores = (files: readonly string[]): Promise<Store[]> => Promise.all(files.map(storeInMemory));
