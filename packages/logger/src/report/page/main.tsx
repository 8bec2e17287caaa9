import { render } from 'preact';
import { App } from './app.tsx';
import { followFile, isMessenger, passOn } from './live.ts';

const json = document.getElementById('data')!.textContent;
const root = document.getElementById('report')!;
const tabTitle = document.title;

if (isMessenger()) passOn(json);
else followFile(json, (data, now) => render(<App data={data} now={now} tabTitle={tabTitle} />, root));
