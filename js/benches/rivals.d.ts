declare module "ndarray" {
  export default function ndarray(data: Uint8Array, shape: number[], stride: number[]): unknown;
}

declare module "l1-path-finder" {
  export default function plan(walls: unknown): {
    search(x: number, y: number, toX: number, toY: number, turns?: number[]): number;
  };
}
