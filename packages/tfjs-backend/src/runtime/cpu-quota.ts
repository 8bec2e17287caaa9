import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const wordsIn = (file: string): string[] => (existsSync(file) ? readFileSync(file, 'utf8').trim().split(/\s+/) : []);

/**
 * Gives the CPU quota of this process's cgroup in cores, as `docker run --cpus` sets it. Node 20 counts the machine's
 * cores instead, and threads beyond the quota make all threads stall.
 */
export function cpuQuota(root = '/'): number {
  let cores = Infinity;
  for (const line of wordsIn(posix.join(root, 'proc/self/cgroup'))) {
    const [, controllers, group] = /^\d+:([^:]*):(\/.*)$/.exec(line) ?? [];
    if (!group || (controllers && !controllers.split(',').includes('cpu'))) continue;
    // The quotas of a cgroup's ancestors apply too. In a container, its own cgroup may be mounted as the root.
    for (let path = group, isLast = false; !isLast; isLast = path === '/', path = posix.dirname(path)) {
      const read = (name: string): string[] => wordsIn(posix.join(root, 'sys/fs/cgroup', controllers!, path, name));
      const [quota, period] = controllers
        ? [...read('cpu.cfs_quota_us'), ...read('cpu.cfs_period_us')]
        : read('cpu.max');
      if (Number(quota) > 0) cores = Math.min(cores, Number(quota) / Number(period));
    }
  }
  return cores;
}
