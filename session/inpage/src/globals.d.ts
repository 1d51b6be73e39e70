/** Names the events by which the two worlds talk. Go passes it in. */
declare const channel: string;

/** Sends a message to Go. A CDP binding, in the isolated world only. */
declare function dowserNotify(message: string): void;

/** DevTools' command line API, in the main world's script only. */
declare function getEventListeners(target: EventTarget): Record<string, { listener: unknown }[]>;
