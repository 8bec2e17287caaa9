import { Command } from 'commander';
import { applyConfig, readConfig } from './config.ts';
import { addRunFlags, deviceOption, executorOption, folder, type RunFlags } from './flags.ts';
import { openFinishedRun } from './run-folder.ts';
import { addSweepFlags, isSweep, runSweep, type SweepFlags } from './sweep.ts';
import type { Task } from './task.ts';
import { tasks } from './tasks/index.ts';
import { train } from './train.ts';

const oneLine = (message: string): string => `${message.trim().replace(/\s*\n\s*/g, ' ')}\n`;

function addTask(program: Command, task: Task, isDefault: boolean): Command {
  const command = program.command(task.name, { isDefault }).description(task.description);
  addRunFlags(command, task.defaults);
  task.Data.addArgs(command);
  task.addFlags?.(command);
  addSweepFlags(command);
  command.action(async () => {
    const { config: _file, ...flags } = command.opts<RunFlags & SweepFlags & { config?: string }>();
    await (isSweep(flags) ? runSweep(task, command, flags) : train(task, flags));
  });

  const { predict } = task;
  if (predict) {
    const subcommand = command.command('predict').description(predict.description);
    subcommand.requiredOption('--run <dir>', 'the folder of a finished run', folder).addOption(deviceOption());
    subcommand.addOption(executorOption());
    predict.addFlags(subcommand);
    subcommand.action(async () => {
      const { run, device, executor } = subcommand.opts();
      await predict.run(await openFinishedRun(run, task, { device, executor }), subcommand);
    });
  }
  return command;
}

const program = new Command('npm start --')
  .description('Trains a model with @x/train. Each task has a --help of its own.')
  .usage('[task] [flags]')
  .enablePositionalOptions()
  .helpCommand(false)
  .configureOutput({ outputError: (message, write) => write(oneLine(message)) });
const [defaultTask] = tasks.map((task, index) => addTask(program, task, index === 0));
program.addHelpText('after', () => `\nThe default task:\n\n${defaultTask!.helpInformation()}`);

try {
  const args = process.argv.slice(2);
  const config = readConfig(args);
  if (config?.values.task && args[0]!.startsWith('-')) args.unshift(String(config.values.task));
  const [word = '-'] = args;
  const names = tasks.map(({ name }) => name);
  if (!word.startsWith('-') && !names.includes(word)) {
    throw new Error(`There is no task "${word}". The tasks are: ${names.join(', ')}.`);
  }
  const command = program.commands.find((candidate) => candidate.name() === word) ?? defaultTask!;
  if (config) applyConfig(command, config, args);
  await program.parseAsync(args, { from: 'user' });
} catch (error) {
  if (process.env.SHOW_STACK) throw error;
  process.stderr.write(oneLine(`error: ${(error as Error).message}`));
  process.exitCode = 1;
}
