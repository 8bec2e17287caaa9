export { connectMpi, type MpiOptions } from './connect-mpi.ts';
