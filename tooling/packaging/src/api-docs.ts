// Writes the API reference, from the sources' TSDoc, to docs/api.
import { join } from 'node:path';
import { Application, Converter, ReflectionKind } from 'typedoc';
import { packages, root } from './workspace.ts';

const entries = packages.flatMap((owner) => owner.entries);
const app = await Application.bootstrapWithPlugins({
  name: '@x/train',
  entryPoints: entries.map(({ source }) => source),
  tsconfig: join(root, 'tooling/presets/tsconfig.sources.json'),
  readme: 'none',
  disableSources: true,
  excludeExternals: true,
  excludePrivate: true,
  skipErrorChecking: true,
  validation: { notExported: false },
});

// A module is named as users import it, and not after its file.
app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
  if (!reflection.kindOf(ReflectionKind.Module)) return;
  const file = context.getSymbolFromReflection(reflection)?.declarations?.[0]?.getSourceFile().fileName;
  reflection.name = entries.find(({ source }) => source === file)?.specifier ?? reflection.name;
});

const project = await app.convert();
if (!project) throw new Error('TypeDoc could not read the sources.');
await app.generateDocs(project, join(root, 'docs', 'api'));
