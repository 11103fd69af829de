// The API's routes for webhooks and their deliveries.
/** @import * as T from "./types.js" */
import { ask, send } from "./api.js";

/** @param {string} id */
const pathOf = (id) => `webhooks/${encodeURIComponent(id)}`;

/** @type {() => Promise<{ items: T.Webhook[] }>} */
export const listWebhooks = () => ask("GET", "webhooks", {});

/** @type {(id: string, signal?: AbortSignal) => Promise<T.Webhook>} */
export const getWebhook = (id, signal) => ask("GET", pathOf(id), { signal });

/** @type {(json: object) => Promise<T.Webhook & { secret: string }>} */
export const createWebhook = (json) => ask("POST", "webhooks", { json });

/** @type {(id: string, json: object) => Promise<T.Webhook>} */
export const editWebhook = (id, json) => ask("PATCH", pathOf(id), { json });

/** @type {(id: string) => Promise<{ secret: string }>} */
export const renewSecret = (id) => ask("POST", `${pathOf(id)}/secret`, {});

/** @type {(id: string) => Promise<unknown>} */
export const deleteWebhook = (id) => send("DELETE", pathOf(id), {});

/** @type {(id: string) => Promise<T.Delivery>} */
export const testWebhook = (id) => ask("POST", `${pathOf(id)}/test`, {});

/** @type {(id: string, cursor?: string, signal?: AbortSignal) => Promise<T.Page<T.Delivery>>} */
export const listDeliveries = (id, cursor, signal) =>
  ask("GET", `${pathOf(id)}/deliveries`, { query: { cursor, limit: 25 }, signal });

/** @type {(id: string, delivery: string) => Promise<T.Delivery>} */
export const resendDelivery = (id, delivery) =>
  ask("POST", `${pathOf(id)}/deliveries/${delivery}/resend`, {});
