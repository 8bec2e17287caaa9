// `npm run xla:cpu -- COMMAND`: runs the command with the stand-in as its PJRT plug-in.
import { buildStandIn } from './build.ts';

try {
  const command = process.argv.slice(2);
  if (command.length === 0) throw new Error('Name a command, as in: npm run xla:cpu -- npm start -- --executor xla');
  // The repository's own Node has execve, but the types are those of Node 20.
  const { execve } = process as unknown as { execve(file: string, args: string[], env: object): never };
  execve('/usr/bin/env', ['env', '--', ...command], { ...process.env, ...buildStandIn() });
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
