// The little of @temporalio/worker that is used. With its native core and bundler it is too large to install for its
// types alone. `npm run test:cluster` runs against the real one.
declare module "@temporalio/worker" {
  export interface NativeConnectionOptions {
    address?: string;
    apiKey?: string;
    tls?: import("@temporalio/client").ConnectionOptions["tls"];
    metadata?: Record<string, string>;
  }
  export interface Connected {
    close(): Promise<void>;
    workflowService: { describeNamespace(request: { namespace: string }): Promise<unknown> };
  }
  export const NativeConnection: { connect(options: NativeConnectionOptions): Promise<Connected> };
  export const DefaultLogger: new (level: "ERROR") => object;
  export const Runtime: { install(options: { logger: object; shutdownSignals: NodeJS.Signals[] }): void };
  export interface WorkerOptions {
    connection: Connected;
    namespace: string;
    identity: string;
    taskQueue: string;
    activities: object;
    workflowsPath?: string;
    maxConcurrentActivityTaskExecutions?: number;
    maxHeartbeatThrottleInterval: number;
  }
  export const Worker: {
    create(options: WorkerOptions): Promise<{ runUntil(done: Promise<unknown>): Promise<unknown> }>;
  };
}
