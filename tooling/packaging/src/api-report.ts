// Compares the built packages' public API with the reports in tooling/packaging/api; --update rewrites those.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { run } from './run.ts';
import { type Package, packages, root } from './workspace.ts';

const committed = join(root, 'tooling', 'packaging', 'api');
const isUpdate = process.argv.includes('--update');
const output = isUpdate ? committed : join(root, '.cache', 'api');

function configure({ folder }: Package, { specifier, types }: Package['entries'][number]): ExtractorConfig {
  const silent = { default: { logLevel: ExtractorLogLevel.None, addToApiReportFile: false } };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: types,
      // This entry has always had these declarations, which stay in its report.
      bundledPackages: specifier === '@x/datamodule/table' ? ['@x/tables'] : [],
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          files: [types],
          compilerOptions: { module: 'NodeNext', target: 'ESNext', strict: true, skipLibCheck: true, types: ['node'] },
        },
      },
      apiReport: {
        enabled: true,
        includeForgottenExports: true,
        reportFileName: specifier.replace('@x/', '').replaceAll('/', '.'),
        reportFolder: output,
        reportTempFolder: join(root, '.cache', 'api-drafts'),
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  });
}

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });

const configs = packages.flatMap((owner) => owner.entries.map((entry) => configure(owner, entry)));
// One program for all entry points reads TensorFlow.js's declarations once.
const additionalEntryPoints = configs.map((config) => config.mainEntryPointFilePath);
const compilerState = CompilerState.create(configs[0]!, { additionalEntryPoints });
for (const config of configs) {
  const { succeeded } = Extractor.invoke(config, {
    compilerState,
    localBuild: true,
    messageCallback: (message) => void (message.handled = message.logLevel !== ExtractorLogLevel.Error),
  });
  if (!succeeded) throw new Error(`The API of ${config.mainEntryPointFilePath} could not be read.`);
}

await run('git', ['--no-pager', 'diff', '--no-index', committed, output], {}).then(
  () => console.log(`${configs.length} API reports are up to date.`),
  (error: Error) => {
    console.error(
      `${error.message}\nThe public API has changed. If that is meant, run \`pnpm api:update\` and add a changeset.`,
    );
    process.exitCode = 1;
  },
);
