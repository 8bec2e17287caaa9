export function installLayers(): void {}
