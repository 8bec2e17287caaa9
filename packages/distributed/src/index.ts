export function getRank(): number {
  return Number(process.env.RANK ?? 0);
}
