export { addLora, type LoraModel, type LoraOptions } from './lora/add-lora.ts';
