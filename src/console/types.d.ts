// What the API answers, as far as the console reads it. Only the type checker loads this file.

export interface Me {
  role: "reader" | "author" | "admin";
  owner: string;
  baseUrl: string;
  domains: string[];
  teams: string[];
  isPerson: boolean;
  isConfined: boolean;
  managesAccounts: boolean;
  session: string | null;
  countsVisits: boolean;
  checksLinks: boolean;
  knowsCountries: boolean;
}

/** What a screen is given. The signal is aborted when the user leaves it. */
export interface Context {
  me: Me;
  params: URLSearchParams;
  signal: AbortSignal;
}

export interface Screen {
  path: string;
  title: string;
  build: (context: Context) => import("./dom.js").Child | import("./dom.js").Child[];
  /** The path of the tab that stands for it, if it has none of its own in the first row. */
  under?: string;
  isFor?: (me: Me) => boolean;
}

export type Query = Record<string, string | string[] | number | boolean | undefined>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export interface LinkKey {
  id: string;
  domain: string;
}

export interface Link extends LinkKey {
  shortUrl: string;
  url: string | null;
  title: string | null;
  notes: string | null;
  tags: string[];
  owner: string | null;
  team: string | null;
  access: "signed-in" | "public" | null;
  version: string;
  state: "active" | "scheduled" | "expired" | "exhausted" | "disabled" | "deleted";
  disabled: boolean;
  banned: boolean;
  hasPassword: boolean;
  forwardQuery: boolean;
  forwardPath: boolean;
  confirm: boolean;
  furtherCodes: string[];
  /** Null, like url, if a password hides them. */
  rules: LinkRule[] | null;
  warnings: string[];
  health: "ok" | "broken" | null;
  brokenSince: string | null;
  brokenUrl: string | null;
  brokenStatus: number | null;
  brokenReason: string | null;
  checkedAt: string | null;
  checkRemark: string | null;
  redirectStatus: number | null;
  maxVisits: number | null;
  visitsLeft: number | null;
  visits: number;
  botVisits: number;
  validFrom: string | null;
  expireAt: string | null;
  createdAt: string;
}

export interface Destination {
  url: string;
  weight: number;
}

/** One that the short URL's query must have. True stands for any value. */
export interface Parameter {
  name: string;
  value: string | string[] | true;
}

export type When = { query?: Record<string, Parameter["value"]> }
  & { [kind in "after" | "before"]?: string }
  & { [kind in "system" | "device" | "browser" | "country"]?: string[] }
  & { [kind in "language" | "referrer" | "network"]?: string[] };

/** A member of When, or one parameter of its query. */
export interface Condition {
  kind: string;
  value: string[] | string | Parameter;
}

/** It has either url or split. */
export interface LinkRule {
  when?: When | null;
  url?: string | null;
  split?: Destination[] | null;
}

export interface Trial {
  rule: number | null;
  destinations: Destination[];
}

/** Of the OpenAPI document. */
export type Schemas = Record<"System" | "Device" | "Browser" | "Country", { enum: string[] }>;

export interface Change {
  at: string;
  by: string | null;
  action: string;
  previous: Record<string, unknown>;
  current: Record<string, unknown>;
}

/** Of a bulk edit or a ban. */
export interface Outcome {
  matched: number;
  changed: number;
  failed: number;
  failures: { id: string; shortUrl: string | null; detail: string }[];
  sample: Link[];
}

/** Does or tries a change to many links, given a dialog's fields. */
export type Run = (
  values: Record<string, string>, dryRun: boolean, advanced: (soFar: Outcome) => void,
) => Promise<Outcome>;

export interface Job {
  id: string;
  state: "running" | "done" | "failed";
  error: string | null;
  progress: Partial<Outcome> & { passes?: number };
}

export interface Tag {
  name: string;
  links: number;
  visits: number;
}

export interface Counts {
  visits: number;
  botVisits: number;
}

export interface Point extends Counts {
  time: string;
}

export interface Share {
  name: string | null;
  visits: number;
}

export type Interval = "hour" | "day" | "week" | "month";

export type DetailList = "referrers" | "countries" | "devices" | "browsers" | "systems"
  | "campaigns" | "sources" | "mediums" | "triggers" | "destinations";

/** Of one link, which has allTime, or of many, which has links, topLinks and topTags. */
export interface Report extends Counts, Record<DetailList, Share[]> {
  from: string | null;
  to: string | null;
  interval: Interval;
  timeZone: string;
  partialUntil: string | null;
  series: Point[];
  previous?: Report;
  allTime?: Counts;
  links?: number;
  topLinks?: (Counts & { link: Link })[];
  topTags?: (Counts & { name: string })[];
}

/** The first and the last day. */
export type Range = { from: string; to: string };

/** What the user has chosen for a report to show. */
export interface Choice {
  /** The length of a period that ends today, or Infinity. A range overrides it. */
  days: number;
  range: Range | null;
  compare: boolean;
  /** Filters on visits, by the API's names. */
  details: Record<string, string>;
  /** Filters on links. */
  scope: { tag?: string[]; owner?: string; domain?: string };
}

export interface Miss {
  code: string;
  domain?: string;
  visits: number;
}

export interface Key {
  id: string;
  owner: string;
  role: string;
  label: string | null;
  createdAt: string;
  revokedAt: string | null;
  expireAt: string | null;
  lastUsedAt: string | null;
  domains: string[];
  buckets: string[];
}

export interface User {
  name: string;
  role: string;
  teams: string[];
  email: string | null;
  disabled: boolean;
  hasPassword: boolean;
  oidcSubject: string | null;
  signedInAt: string | null;
  invitationExpiresAt: string | null;
  /** Only in the reply that makes it. */
  invitation?: string;
}

export interface Session {
  id: string;
  method: string;
  browser: string | null;
  createdAt: string;
  expiresAt: string;
  current: boolean;
}

export interface AuditEntry {
  at: string;
  by: string | null;
  action: string;
  subject: string | null;
  details: Partial<User & Key & Session & Assignment & Pick<Change, "previous"> & { host: string }>;
}

export interface Webhook {
  id: string;
  url: string;
  label: string | null;
  events: string[];
  format: "json" | "text";
  disabled: boolean;
  failures: number;
  error: string | null;
  retrying: number;
  waitingSince: string | null;
}

export interface Delivery {
  id: string;
  eventId: string;
  shortUrl: string | null;
  type: string;
  state: "pending" | "retrying" | "delivered" | "failed";
  attempts: number;
  attemptedAt: string | null;
  retryAt: string | null;
  status: number | null;
  tookMs: number;
  error: string | null;
}

export interface Rule {
  kind: string;
  rule: string;
  rate: string;
  capacity: number;
  keyedBy: string | null;
  scope: string;
  dryRun: boolean;
  cost: number;
  penaltyMs: number;
  passed: number;
  delayed: number;
  refused: number;
  dryRunDelayed: number;
  dryRunRefused: number;
}

export interface Client {
  kind: string;
  rule: string;
  key: string | null;
  label: string | null;
  apiKey: { id: string; owner: string; label: string | null; fingerprint: string } | null;
}

export interface Quota {
  limit: number;
  used: number;
  period: string;
  resetAt: string;
}

export interface Plan {
  name: string;
  rate: string | null;
  burst: number | null;
  quota: string | null;
  timeZone: string;
  builtIn: boolean;
  clients: number;
}

export interface Assignment extends Client {
  plan: string;
  until: string | null;
  quota: Quota | null;
}

export interface Usage extends Client {
  day: string;
  plan: string | null;
  used: number;
}

export interface LimitTrial {
  traffic: string;
  path: string | null;
  client: string;
  items: {
    rule: string;
    matches: boolean;
    dryRun: boolean;
    cost: number;
    reasons: string[];
    buckets: { key: string | null; plan: string | null }[];
  }[];
}

export interface Bucket extends Client {
  plan: string | null;
  quota: Quota | null;
  penaltyMs: number;
  capacity: number;
  level: number;
  intervalNs: number;
  emptyInMs: number;
  hasRefused: boolean;
}

export interface Upload {
  id: string;
  name: string;
  size: number;
  pieceSize: number;
  missingPieces: number[];
  by: string;
  expireAt: string;
  job: string | null;
}

export interface Finding {
  line: number;
  kind: string;
  message: string;
}

export interface PreviewLink
  extends Pick<Link, "domain" | "title" | "tags" | "validFrom" | "expireAt" | "state"> {
  code: string | null;
  url: string;
  owner: string | null;
  createdAt: string | null;
  visits: number;
}

export interface PreviewRow {
  line: number;
  cells: string[];
  links: PreviewLink[];
  reports: Finding[];
}

export interface Preview {
  format: string | null;
  isBackup: boolean;
  problem: string | null;
  columns: { header: string; meaning: string | null }[];
  meanings: string[];
  rows: PreviewRow[];
}

export interface ImportProgress {
  upload: string;
  fileName: string;
  options: Record<string, string>;
  done: number;
  total: number;
  isFinal: boolean;
  format: string | null;
  summary: Record<string, number>;
  notes: string[];
  reports: Finding[];
  reportsOmitted: number;
  rejectedBytes: number;
  rejectedIsCut: boolean;
}

export interface ImportJob extends Omit<Job, "progress"> {
  kind: string;
  by: string;
  createdAt: string;
  updatedAt: string;
  progress: ImportProgress;
}
