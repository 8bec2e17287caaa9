export function installStockOptimizerRepairs(): void {}
