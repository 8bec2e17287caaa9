export { readIdx } from '#platform/idx/read-idx';
