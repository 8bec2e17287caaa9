import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Which of our packages each one may import, besides `options` and `platform`. docs/architecture.md draws the same arrows. */
const arrows = {
  'packages/options': [],
  'packages/platform': [],
  'packages/events': [],
  'packages/collections': [],
  'packages/distributed': [],
  'packages/metrics': [],
  'packages/logger': ['distributed'],
  'packages/tables': ['collections'],
  'packages/datamodule': ['distributed', 'collections', 'tables'],
  'packages/lr-handler': ['events'],
  'packages/sweep': ['datamodule', 'distributed', 'logger'],
  'packages/handlers': ['events', 'collections', 'distributed'],
  'packages/graph': [],
  'packages/executor-cpu': ['graph'],
  'packages/executor-xla': ['graph'],
  'packages/executor-tensorflow': ['graph', 'distributed'],
  'packages/executor-onnx': ['graph'],
  'packages/tfjs-patches': ['graph'],
  'packages/tfjs-backend': [
    'events',
    'collections',
    'distributed',
    'graph',
    'executor-cpu',
    'executor-xla',
    'executor-tensorflow',
    'executor-onnx',
    'tfjs-patches',
  ],
  'packages/model-io': ['collections', 'graph', 'executor-onnx', 'tfjs-patches', 'tfjs-backend'],
  'packages/pretrained': [
    'collections',
    'distributed',
    'graph',
    'handlers',
    'datamodule',
    'tfjs-patches',
    'tfjs-backend',
    'model-io',
  ],
  'packages/train': ['*'],
  'apps/example': ['train'],
  'apps/playground': ['train'],
};

const boundaries = Object.entries(arrows).map(([folder, allowed]) => ({
  files: [`${folder}/src/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            group: ['@x/*', '!@x/options', '!@x/platform', ...allowed.map((name) => `!@x/${name}`)],
            message: `${folder} may import only: ${allowed.join(', ') || 'no other package of ours'}.`,
          },
          ...(/^packages\/(tfjs-|model-io|pretrained)/.test(folder)
            ? []
            : [
                {
                  group: ['@tensorflow/*'],
                  message: 'Only @x/tfjs-*, @x/model-io and @x/pretrained import TensorFlow.js.',
                },
              ]),
        ],
      },
    ],
  },
}));

export default [
  { ignores: ['**/dist/', '**/.cache/', '**/.turbo/', 'runs/', 'docs/api/'] },
  js.configs.recommended,
  ...tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/src/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  ...boundaries,
];
